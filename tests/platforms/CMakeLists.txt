# The digests on this machine. The script 'run' takes them to the others.
add_subdirectory(golden)
add_test(NAME the_golden_digests_hold_on_every_target COMMAND golden)
