"""What the pupils' page does. It runs in the browser, so all that it imports is pure Python."""
