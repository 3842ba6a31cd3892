"""The lesson editor. Its widgets are imported only once it is opened."""
