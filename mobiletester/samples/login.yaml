name: Login
goal: Verify login works with valid credentials
packageName: com.example.myapp
tags: [account, smoke]
steps:
  - Tap the Login button on the home screen
  - Enter username test@example.com
  - Enter password hunter2
  - Tap Submit
  - Verify the Profile screen is visible
