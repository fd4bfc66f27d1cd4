name: Cart total
goal: Verify the total follows the quantity and a promo code
packageName: com.example.myapp
tags: [cart]
steps:
  - Tap "Browse as guest"
  - Tap "Canvas Backpack"
  - Tap "Add to cart"
  - Tap Cart
  - Tap "Increase quantity"
  - 'Verify "Total: $98.00" is visible'
  - Type "SAVE10" into "Promo code"
  - Tap Apply
  - 'Verify "Total: $88.20" is visible'
