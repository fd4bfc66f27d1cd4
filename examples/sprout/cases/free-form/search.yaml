name: Search
goal: Verify the search narrows the list of plants
packageName: com.example.sprout
reset: true
steps:
  - The Monstera is listed
  - Put fern in the search box
  - The Staghorn Fern is among the results
  - The Monstera is no longer listed
