"""The commands of `ctl` in an IRC channel."""
