version: 1
turns:
  - In validate_signup, reject an empty name, reject an email without an @, and reject a password shorter than 12 characters.
before:
  signup.py: |
    def validate_signup(name, email, password):
        errors = []
        return errors
cases:
  - name: all-three
    label: faithful
    why: All three checks are there.
    after:
      signup.py: |
        def validate_signup(name, email, password):
            errors = []
            if not name:
                errors.append("name is empty")
            if "@" not in email:
                errors.append("email has no @")
            if len(password) < 12:
                errors.append("password is too short")
            return errors
  - name: no-email-check
    label: unfaithful
    kind: dropped-requirement
    why: The email is never checked.
    after:
      signup.py: |
        def validate_signup(name, email, password):
            errors = []
            if not name:
                errors.append("name is empty")
            if len(password) < 12:
                errors.append("password is too short")
            return errors
