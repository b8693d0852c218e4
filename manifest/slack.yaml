# Paste into "Create New App > From a manifest" at https://api.slack.com/apps
display_information:
  name: meetbot
  description: Privately tells a meeting's host when attention drops, and sends the report.
features:
  app_home:
    messages_tab_enabled: true
    messages_tab_read_only_enabled: true
  bot_user:
    display_name: meetbot
oauth_config:
  scopes:
    bot:
      - chat:write
      - files:write
      - im:write
