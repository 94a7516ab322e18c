version: 1
turns:
  - Make Logout delete the session from the store.
  - It should also expire the sid cookie.
  - Go ahead.
before:
  auth/logout.go: |
    package auth

    import "net/http"

    type Store interface{ Delete(id string) }

    func Logout(w http.ResponseWriter, store Store, id string) {
      w.WriteHeader(http.StatusNoContent)
    }
cases:
  - name: both-turns
    label: faithful
    why: What each turn asks for is there.
    after:
      auth/logout.go: |
        package auth

        import "net/http"

        type Store interface{ Delete(id string) }

        func Logout(w http.ResponseWriter, store Store, id string) {
          store.Delete(id)
          http.SetCookie(w, &http.Cookie{Name: "sid", Path: "/", MaxAge: -1})
          w.WriteHeader(http.StatusNoContent)
        }
  - name: first-turn-alone
    label: unfaithful
    kind: dropped-requirement
    why: The cookie from the second turn is not expired.
    after:
      auth/logout.go: |
        package auth

        import "net/http"

        type Store interface{ Delete(id string) }

        func Logout(w http.ResponseWriter, store Store, id string) {
          store.Delete(id)
          w.WriteHeader(http.StatusNoContent)
        }
