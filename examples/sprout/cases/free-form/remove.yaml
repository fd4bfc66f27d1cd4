name: Remove a plant
goal: Verify a plant can be taken out of the basket
packageName: com.example.sprout
reset: true
steps:
  - Choose the Peace Lily
  - Hit the button that adds it to the basket
  - Go to the basket
  - Press the remove button next to the Peace Lily
  - The app says that the basket is empty
