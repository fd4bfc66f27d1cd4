name: Basket total
goal: Verify the total counts every plant in the basket
packageName: com.example.sprout
reset: true
steps:
  - Pick the Monstera from the list
  - Bump the quantity up by one
  - Put it in the basket
  - Switch to the basket tab
  - The total comes to $48.00
