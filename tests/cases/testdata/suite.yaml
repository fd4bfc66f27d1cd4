packageName: com.shop.app
tags: [shop]
variables:
  code: 007
  price: 1.10
  answer: no
shared:
  sign in:
    - Enter username ${user}
    - Tap Submit
cases:
  - goal: Pay at the café
    tags: [smoke]
    reset: true
    steps:
      - use: sign in
        with:
          user: zoë@example.com
      - Enter ${code} into Voucher
      - Verify "Total: ${price}" is visible
  - goal: Browse
    platform: ios
    steps:
      - Scroll down
      - Expect: The list ends
