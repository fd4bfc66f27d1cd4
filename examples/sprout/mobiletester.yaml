# For the web build, served with: python3 -m http.server 8081 --bind 127.0.0.1 --directory dist
devices:
  adb: null
  browser:
    - id: chromium
      apps: {com.example.sprout: "http://127.0.0.1:8081/"}
