"""The tables of the ways to and from outside: the API, the apply link, mail, sign-on and webhooks."""
