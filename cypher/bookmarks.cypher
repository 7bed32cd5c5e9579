// name: bookmark_secret
// The first server to ask chooses it, and all replicas share it.
MATCH (store:Store {name: 'synaptome'})
SET store.bookmarkSecret = coalesce(store.bookmarkSecret, $fresh)
RETURN store.bookmarkSecret AS secret;
