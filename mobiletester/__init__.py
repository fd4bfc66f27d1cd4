"""Run plain-language test steps on Android, iOS and React Native apps."""
