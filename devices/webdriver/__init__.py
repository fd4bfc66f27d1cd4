"""What the drivers for WebDriverAgent and Appium share."""
