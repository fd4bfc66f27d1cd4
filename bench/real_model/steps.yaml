# Free-form steps for screens of SCREEN_CORPUS, each with its right answer. Model-written and model-labelled.
# An action gives the label or id of what it must touch, with `A > B` for the first B after A, and `= text` for what it
# must type. A check gives whether it is true. The screens marked heldOut were set aside before any tuning.

- screen: android/firetv-dialog-settings.xml
  actions:
    Put 8080 in as the port: Port Number = 8080
    Hit the button that stores the settings: Save Settings
    Back out of the dialog without saving: Cancel
  checks:
    The port is 3000: true
    The dialog is titled App Settings: true
    The server address field holds 192.168.4.18: false

- screen: android/nku-compose-triage-scrolled.xml
  actions:
    Write sore throat in the symptom box: e.g. headache, dizziness... = sore throat
    Switch over to the jaundice tab: Jaundice
    Use the microphone: Voice input
  checks:
    The assessment cannot be run yet, as its button is greyed out: true
    The Cardio tab is selected: false
    The settings page is showing: false

- screen: android/zillow-saved-homes.xml
  actions:
    Start making a new account: Create an account
    Choose the option for people who already have an account: Already saved a home? Sign in now.
    Go to the inbox: Inbox
  checks:
    You are on the saved homes page: true
    The app invites you to sign up: true
    The search screen is showing: false

- screen: appium-android/contacts-create-4.xml
  actions:
    Give the contact the last name Example: Surname = Example
    Mark the contact as a favourite: Add to favourites
    Use Example Ltd for the firm: Company = Example Ltd
  checks:
    The first name reads John: true
    The surname has been filled in as Smith: false
    There is no Save button: false

- screen: appium-android/settings-network.xml
  actions:
    Turn on flight mode: Airplane mode
    Open the settings for the mobile network: Mobile network
    Hit the magnifying glass: Search settings
  checks:
    Airplane mode is off: true
    The carrier is T-Mobile: true
    Data Saver is on: false

- screen: appium-android/offline-maps-list.xml
  actions:
    Hit the download icon beside Atlanta: Atlanta, GA > region_download
    Permit downloads over the cell network: offline_list_network_switch
    Use the arrow at the top to go up a level: Navigate up
  checks:
    The map of Asheville takes 88 MB: true
    The map of Basalt takes 97 MB: false
    Boston is among the regions: false

- screen: ios-xml/settings-keyboards-switches.xml
  actions:
    Switch on auto-correction: Auto-Correction
    Disable the spell checker: Check Spelling
    Pick the row for text replacements: Text Replacement
  checks:
    Smart punctuation is switched on: true
    Dictation is not enabled: true
    Predictive text is on: false

- screen: ios-xml/wdio-rn-alert.xml
  actions:
    Acknowledge the message: OK
    Get rid of the pop-up: OK
    Toque no botão de confirmação: OK
  checks:
    A message confirms that you are logged in: true
    An error says that the password is wrong: false
    The success dialog has gone away: false

- screen: android/firetv-dialog-profile-list.xml
  heldOut: true
  actions:
    Choose to change the existing profile: Edit Profile
    Hit the button for adding another profile: New Profile
    Get rid of the profile: Delete Profile
  checks:
    A profile called Migrated Settings is listed: true
    The list of server profiles is open: true
    The profile was last used 2 hr. ago: false

- screen: appium-android/settings-datetime-en.xml
  heldOut: true
  actions:
    Stop the time from being set automatically: Set time automatically
    Switch on the use of location for the time zone: Use location to set time zone
    Hit the back arrow in the toolbar: Navigate up
  checks:
    The date row is greyed out: true
    The time zone is not set automatically: false
    The clock says 3:20 PM: false

- screen: appium-android/signup-form-anonymised.xml
  heldOut: true
  actions:
    Put new@example.com in as the mail address: Mail Address = new@example.com
    Repeat the password abc12345 in the confirmation box: Confirm Password = abc12345
    Write Test as the full name: Full Name = Test
  checks:
    The mail address is hoge@example.com: true
    The password confirmation is empty: true
    The mail address field is empty: false

- screen: ios-xml/settings-top.xml
  heldOut: true
  actions:
    Open the settings of the web browser: Safari
    Pick the entry for saved passwords: Passwords
    Begin to sign in to the phone: Sign in to your iPhone
  checks:
    Privacy is listed above Safari: true
    The accessibility page has opened: false
    There is an entry for Bluetooth: false
