/* A __shared__ variable is compiled as a static one, which gives it AddressSanitizer's red zones.
   Kernel files have no other zeroed statics, so gathering theirs gives one range of memory that the
   scheduler can swap when it changes block. */
SECTIONS {
    .shared_memory (NOLOAD) : ALIGN(64) {
        emulator_shared_begin = .;
        *.cu.o(.bss .bss.*)
        . = ALIGN(64);
        emulator_shared_end = .;
    }
} INSERT BEFORE .bss;
