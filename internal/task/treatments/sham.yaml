# One letter of another word. It tests how much any change matters.
name: sham
change: sham
