"""What masked review covers in a resume's text and on its page pictures. It loads no reader."""
