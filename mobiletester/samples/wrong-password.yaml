name: Wrong password
goal: Verify a wrong password is refused
packageName: com.example.myapp
tags: [account]
steps:
  - Tap Login
  - Enter username test@example.com
  - Enter password letmein
  - Tap Submit
  - Verify "Wrong username or password" is visible
  - Verify the Login screen is visible
