- name: fire-damage
  event: Fire
  pattern: <trigger is Fire> at|in <site is Site>
