name: Stay signed in
goal: Verify a customer is still signed in after a restart
packageName: com.example.sprout
reset: true
steps:
  - Tap Account
  - Enter email ada@example.com
  - Enter password greenhouse
  - Tap "Sign in"
  - Wait for "Sign out"
  - Restart the app
  - Tap Account
  - Verify "Signed in as ada@example.com" is visible
