import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

// The Host header goes through unchanged, so that the server finds the page's Origin to be its own.
const server = { target: `http://127.0.0.1:${process.env.MOBILETESTER_SERVER__PORT ?? 8080}`, changeOrigin: false };

export default defineConfig({
  plugins: [react()],
  define: { BUILD_ID: JSON.stringify(Date.now().toString(36)) },
  server: {
    proxy: { "/api": server, "/sign-in": server, "/docs": server, "/openapi.json": server },
    fs: { allow: [".", "../mobiletester/samples"] },
  },
  build: {
    outDir: "../mobiletester/dashboard",
    emptyOutDir: true,
    license: { fileName: "licenses.md" },
    chunkSizeWarningLimit: 700,
  },
});
