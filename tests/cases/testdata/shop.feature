@package:com.shop.app @shop
Feature: Café
  Orders of a signed-in user.

  Background:
    Given I am signed in as "zoë"

  @smoke
  Scenario: Pay
    When I tap Pay
    And I fill in the form
      | Name | Zoë |
      | Code | 007 |
    Then I see "Paid"
    But I do not see "Error"

  Rule: Vouchers
    Background:
      Given the cart has one item

    Scenario Outline: Redeem <code>
      When I enter "<code>"
      Then the total is <total>

      @cheap
      Examples:
        | code | total |
        | HALF | 1.10  |
        | FREE | 0.00  |
