name: Wrong password
goal: Verify a wrong password is refused
packageName: com.example.sprout
reset: true
steps:
  - Open the account tab
  - Use ada@example.com as the email address
  - Put "tulips" in as the password
  - Submit the form
  - An error says that the email or password is wrong
