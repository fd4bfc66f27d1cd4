name: Find a product
goal: Verify products can be found by scrolling and by searching
packageName: com.example.myapp
tags: [catalogue]
steps:
  - Tap "Browse as guest"
  - Scroll to "Reading Lamp"
  - Tap "Reading Lamp"
  - Verify "$69.00" is visible
  - Go back
  - Type "kettle" into Search
  - Verify "Steel Kettle" is visible
  - Verify "Reading Lamp" is not visible
