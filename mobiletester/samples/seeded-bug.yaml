# This case fails on purpose. It runs on a build whose total ignores the quantity.
name: Cart total (seeded bug)
goal: Verify the total follows the quantity
packageName: com.example.myapp.buggy
tags: [cart, seeded-bug]
steps:
  - Tap "Browse as guest"
  - Tap "Canvas Backpack"
  - Tap "Add to cart"
  - Tap Cart
  - Tap "Increase quantity"
  - 'Verify "Total: $98.00" is visible'
