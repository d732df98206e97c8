# The entity's English spelling, in the other language's sentence. It tests the script.
name: script
entity: "{en}"
