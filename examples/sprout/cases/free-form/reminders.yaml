name: Watering reminders
goal: Verify the reminder setting is kept
packageName: com.example.sprout
reset: true
steps:
  - Head over to the account tab
  - Turn on the watering reminders
  - Restart the app
  - Select the account tab again
  - Watering reminders are still switched on
