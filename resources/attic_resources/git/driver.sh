# Joined into one line of git config. Status 3 is a conflict, written with both sides. After any
# other failure, a missing `attic` included, git's own merge runs, so their side is never dropped.
[ -n "$attic" ] && "$attic" git merge -- %O %A %B %P;
case $? in
    0) ;;
    3) exit 1;;
    *) git merge-file -L ours -L base -L theirs %A %O %B || exit 1;;
esac
