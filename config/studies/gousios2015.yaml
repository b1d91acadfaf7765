name: gousios2015
title: "Gousios and Dimizas 2015: serial, OpenMP and CUDA, start-up included"
description: >-
  Textbook AES-ECB at three key sizes. One 1 MiB buffer is encrypted N times and decrypted N times,
  in a new process for every sample. Total time is initialisation, encryption and decryption, and
  throughput counts each mebibyte once.
paper:
  citation: >-
    George Gousios and Nikolaos Dimizas. Implementation of the AES Encryption Algorithm in Parallel
    GPU and CPU Architectures. Undergraduate thesis, National and Kapodistrian University of Athens,
    2015.
  numbers: ../published/gousios2015.csv
differences:
  - The thesis ran on a 4-core Phenom II X4 965 and a Tesla C2070. OpenMP keeps its 4 threads here.
  - >-
    Its serial code runs below 1 MB/s and seems unoptimised. Ours is the same four steps in an
    optimised build, which shrinks every speed-up; OpenSSL on all cores is added.
  - >-
    Each CUDA call allocates and frees two buffers and uploads the key. The thesis makes about 8
    allocations and 11 copies a call, and works in place. The key's upload counts as kernel time.
  - >-
    Initialisation is process start-up, context creation and key set-up. Making the random input is
    not timed. The driver is already loaded, as it is in persistence mode.
  - >-
    A cell that the preset finds too slow stays empty, with its estimate. The thesis's serial figures
    at 10000 MB look extrapolated, and none of ours is. Tables 6, 10, 17 and 18 therefore give
    100 MiB as well as 1000 MiB.
  - Its MB is taken as 2^20 bytes. Its misprints are kept as printed, and marked.

implementations:
  serial: {variant: cpu-textbook}
  openmp: {variant: cpu-textbook, threads: 4}
  cuda: &cuda
    variant: gpu-textbook
    transfer: blocking
    allocation: per-call
    granularity: 1
    key_passing: copy
  cuda_by_value: {<<: *cuda, key_passing: value}
  openssl_all_cores: {variant: cpu-openssl, threads: all}

metrics:
  initialisation: {label: Initialisation, sum: [startup, context, key_setup]}
  total: {label: Total time, sum: &total [startup, context, key_setup, wall]}
  total_throughput: {label: Throughput, sum: *total, rate: true}

protocol:
  first_rounds: 3
  quick: {samples: 3, extra_s: 4}
  standard: {samples: 9}
  full: {rounds: 3, samples: 9}

sweeps:
  - &sweep
    implementation: &three [serial, openmp, cuda]
    algorithm: &keys [aes-128-ecb, aes-192-ecb, aes-256-ecb]
    size: &sizes [1 MiB, 5 MiB, 10 MiB, 50 MiB, 100 MiB, 1000 MiB, 10000 MiB]
    direction: both
    buffer: 1 MiB
    process: cold
    quick:
      algorithm: [aes-128-ecb, aes-256-ecb]
      size: [1 MiB, 10 MiB]
  - <<: *sweep
    implementation: openssl_all_cores
  - <<: *sweep
    implementation: cuda_by_value
    algorithm: aes-128-ecb
    size: 100 MiB
    quick: {size: 10 MiB}
  - <<: *sweep
    implementation: [serial, cuda]
    algorithm: aes-128-ecb
    size: &tiny [16 B, 4 KiB]
    quick: {size: 4 KiB}

profile:
  - {implementation: cuda, algorithm: aes-128-ecb, size: 1 MiB}

exhibits:
  - original: Table {number}
    numbers: [3-5, 7-9, 14-16]
    kind: table
    caption: Throughput of {implementation} {algorithm}, from total time.
    for_each: {implementation: *three, algorithm: *keys}
    metric: total_throughput
    unit: MiB/s
    rows: [{label: Throughput}]
    columns: {size: *sizes}
  - original: Table {number}
    numbers: [6, 10, 17]
    kind: table
    caption: Total time of {implementation} as a percentage of its AES-128 time.
    for_each: {implementation: *three}
    metric: total
    over: {algorithm: aes-128-ecb}
    show: percent
    rows: algorithm
    columns: {size: [100 MiB, 1000 MiB]}
  - original: Table 18
    kind: table
    caption: Total time as a percentage of the same implementation's AES-128 time.
    metric: total
    over: {algorithm: aes-128-ecb}
    show: percent
    rows: algorithm
    columns:
      - {label: "serial, 100 MiB", where: {implementation: serial, size: 100 MiB}}
      - {label: "openmp, 100 MiB", where: {implementation: openmp, size: 100 MiB}}
      - {label: "cuda, 100 MiB", where: {implementation: cuda, size: 100 MiB}}
      - {label: "serial, 1000 MiB", where: {implementation: serial, size: 1000 MiB}}
      - {label: "openmp, 1000 MiB", where: {implementation: openmp, size: 1000 MiB}}
      - {label: "cuda, 1000 MiB", where: {implementation: cuda, size: 1000 MiB}}
  - &speed-up
    original: Table {number}
    numbers: [11-13, 19-21]
    kind: table
    caption: Speed-up of {implementation} over serial for {algorithm}, in total time.
    for_each: {implementation: [openmp, cuda], algorithm: *keys}
    metric: total
    over: {implementation: serial}
    show: speedup
    rows: &five {size: [1 MiB, 10 MiB, 100 MiB, 1000 MiB, 10000 MiB]}
    columns: [{label: Speed-up}]
  - <<: *speed-up
    numbers: 22-24
    caption: Speed-up of cuda over openmp for {algorithm}, in total time.
    for_each: {implementation: cuda, algorithm: *keys}
    over: {implementation: openmp}
  - original: Table {number}
    numbers: 25-27
    kind: table
    caption: >-
      Total time of {algorithm} and its parts. CUDA's memory time is within its encryption and
      decryption times.
    for_each: {algorithm: *keys}
    rows:
      - {label: serial total, where: {implementation: serial}, metric: total}
      - {label: serial initialisation, where: {implementation: serial}, metric: initialisation}
      - {label: serial encryption, where: {implementation: serial}, metric: encrypt}
      - {label: serial decryption, where: {implementation: serial}, metric: decrypt}
      - {label: openmp total, where: {implementation: openmp}, metric: total}
      - {label: openmp initialisation, where: {implementation: openmp}, metric: initialisation}
      - {label: openmp encryption, where: {implementation: openmp}, metric: encrypt}
      - {label: openmp decryption, where: {implementation: openmp}, metric: decrypt}
      - {label: cuda total, where: {implementation: cuda}, metric: total}
      - {label: cuda initialisation, where: {implementation: cuda}, metric: initialisation}
      - {label: cuda encryption, where: {implementation: cuda}, metric: encrypt}
      - {label: "cuda memory, encrypting", where: {implementation: cuda}, metric: encrypt_memory}
      - {label: cuda decryption, where: {implementation: cuda}, metric: decrypt}
      - {label: "cuda memory, decrypting", where: {implementation: cuda}, metric: decrypt_memory}
    columns: {size: *sizes}

  - original: Graph {number}
    numbers: [1-6, 13-15]
    kind: lines
    caption: Total time of {implementation} {algorithm} against size.
    for_each: {implementation: *three, algorithm: *keys}
    metric: total
    unit: s
    scale: log
    x: {size: *sizes}
  - &lines
    original: Graph {number}
    numbers: [7, 9, 11]
    kind: lines
    caption: Total time of serial and openmp {algorithm} against size.
    for_each: {algorithm: *keys}
    metric: total
    unit: s
    scale: log
    x: {size: *sizes}
    series: {implementation: [serial, openmp]}
  - &bars
    <<: *lines
    numbers: [8, 10, 12]
    kind: bars
    caption: Total time of serial and openmp {algorithm} at the largest sizes.
    x: {size: [100 MiB, 1000 MiB, 10000 MiB]}
  - <<: *lines
    numbers: [16, 18, 20]
    caption: Total time of serial and cuda {algorithm} against size.
    series: {implementation: [serial, cuda]}
  - <<: *bars
    numbers: [17, 19, 21]
    caption: Total time of serial and cuda {algorithm} at the largest sizes.
    series: {implementation: [serial, cuda]}
  - <<: *lines
    numbers: [22, 24, 26]
    caption: Total time of openmp and cuda {algorithm} against size.
    series: {implementation: [openmp, cuda]}
  - <<: *bars
    numbers: [23, 25, 27]
    caption: Total time of openmp and cuda {algorithm} at the largest sizes.
    series: {implementation: [openmp, cuda]}
  - original: Graph {number}
    numbers: 28-30
    kind: bars
    caption: Speed-up over serial for {algorithm}, in total time.
    for_each: {algorithm: *keys}
    metric: total
    over: {implementation: serial}
    show: speedup
    x: *five
    series: {implementation: *three}
  - original: Figure 28
    kind: phases
    caption: Where the time of cuda goes, for AES-128 in both directions.
    where: {implementation: cuda, algorithm: aes-128-ecb}
    x: {size: [10 MiB, 100 MiB, 1000 MiB]}
    series: {metric: [startup, context, allocation, upload, kernel, download]}
  - id: speed-up-{algorithm}
    kind: table
    caption: >-
      The thesis's speed-up beside the honest one: cuda {algorithm} in total time, over serial and
      over OpenSSL on all cores.
    for_each: {algorithm: *keys}
    where: {implementation: cuda}
    metric: total
    show: speedup
    break_even: true
    rows: {size: *sizes}
    columns:
      - {label: Over serial, over: {implementation: serial}}
      - {label: Over OpenSSL on all cores, over: {implementation: openssl_all_cores}}

claims:
  - id: gousios-1
    text: At 10000 MB CUDA is at least 60 times faster than serial.
    direction: &gpu {same: GPU still wins, reversed: CPU now wins}
    tests:
      - &over-serial
        metric: total
        where: {implementation: cuda, size: 10000 MiB}
        over: {implementation: serial}
        show: speedup
        for_each: {algorithm: *keys}
        above: 60
  - id: gousios-2
    text: From 1000 MB CUDA is at least 15 times faster than OpenMP.
    direction: *gpu
    tests:
      - <<: *over-serial
        over: {implementation: openmp}
        for_each: {algorithm: *keys, size: [1000 MiB, 10000 MiB]}
        above: 15
  - id: gousios-3
    text: OpenMP on 4 cores is at least 3.6 times faster than serial at every size.
    direction: {same: OpenMP still wins, reversed: Serial now wins}
    tests:
      - <<: *over-serial
        where: {implementation: openmp}
        for_each: {algorithm: *keys, size: *sizes}
        above: 3.6
  - id: gousios-4
    text: CUDA beats serial already at 1 MB.
    direction: *gpu
    tests:
      - {<<: *over-serial, where: {implementation: cuda, size: 1 MiB}, above: 1}
  - id: gousios-5
    text: OpenMP beats CUDA at 1 MB.
    direction: &cpu {same: CPU still wins, reversed: GPU now wins}
    tests:
      - metric: total
        where: {implementation: cuda, size: 1 MiB}
        over: {implementation: openmp}
        show: speedup
        for_each: {algorithm: *keys}
        below: 1
  - id: gousios-6
    text: CUDA beats OpenMP from about 5 to 7 MB.
    note: Judged at 10 MB, the first size above that.
    direction: *gpu
    tests:
      - <<: *over-serial
        where: {implementation: cuda, size: 10 MiB}
        over: {implementation: openmp}
        above: 1
  - id: gousios-7
    text: CUDA's speed-up over serial rises at every step in size.
    direction: {same: It still rises, reversed: It now falls}
    tests:
      - metric: total
        where: {implementation: cuda, algorithm: aes-128-ecb}
        over: {implementation: serial}
        show: speedup
        rising: *five
  - id: gousios-8
    text: CUDA's speed-up over serial rises with key length.
    direction: {same: It still rises, reversed: It now falls}
    tests:
      - metric: total
        where: {implementation: cuda, size: 1000 MiB}
        over: {implementation: serial}
        show: speedup
        rising: {algorithm: *keys}
  - id: gousios-9
    text: A longer key costs CUDA less, in proportion, than it costs either CPU version.
    direction: {same: It still costs CUDA less, reversed: It now costs CUDA more}
    tests:
      - &key-cost
        metric: total
        where: {size: 1000 MiB}
        over: {algorithm: aes-128-ecb}
        for_each: {algorithm: [aes-256-ecb, aes-192-ecb]}
        rising: {implementation: [cuda, serial]}
      - {<<: *key-cost, rising: {implementation: [cuda, openmp]}}
  - id: gousios-10
    text: Serial throughput does not depend on size.
    note: The largest throughput over the smallest, among the sizes that ran.
    tests:
      - metric: total_throughput
        where: {implementation: serial}
        for_each: {algorithm: *keys}
        spread: {size: *sizes}
        below: 1.05
  - id: gousios-11
    text: OpenMP throughput is lower at 10000 MB than at 1000 MB.
    direction: {same: It still drops, reversed: It now rises}
    tests:
      - metric: total_throughput
        where: {implementation: openmp}
        for_each: {algorithm: *keys}
        falling: {size: [1000 MiB, 10000 MiB]}
  - id: gousios-12
    text: Decryption takes longer than encryption in every implementation.
    direction: {same: Decryption is still slower, reversed: Decryption is now faster}
    tests:
      - metric: decrypt
        where: {size: 1000 MiB}
        over: {metric: encrypt}
        for_each: {implementation: *three, algorithm: *keys}
        above: 1
  - id: gousios-13
    text: CUDA's initialisation depends on neither size nor key, and is over 95% context creation.
    note: Independence is taken as a spread no wider than the thesis's own, 584 over 437 ms.
    tests:
      - label: context creation's share
        metric: context
        where: {implementation: cuda, algorithm: aes-128-ecb, size: 100 MiB}
        over: {metric: initialisation}
        show: percent
        above: 95
        published: 97.9
      - label: across sizes
        metric: initialisation
        where: {implementation: cuda, algorithm: aes-128-ecb}
        spread: {size: *sizes}
        below: 1.34
      - label: across keys
        metric: initialisation
        where: {implementation: cuda, size: 10 MiB}
        spread: {algorithm: *keys}
        below: 1.34
  - id: gousios-14
    text: From a few bytes to a few kilobytes serial beats CUDA.
    note: The thesis shows no data for this.
    direction: *cpu
    tests:
      - metric: total
        where: {implementation: serial, algorithm: aes-128-ecb}
        over: {implementation: cuda}
        show: speedup
        for_each: {size: *tiny}
        above: 1
  - id: gousios-15
    text: Passing read-only arguments by value, and not copying them to the GPU, saves about 5%.
    note: >-
      The thesis shows no data for this. Judged on encryption and decryption time with the round
      keys passed each way, as a speed-up of 1.02 to 1.10.
    direction: {same: By value still wins, reversed: Copying now wins}
    tests:
      - where: {implementation: cuda_by_value, algorithm: aes-128-ecb, size: 100 MiB}
        over: {implementation: cuda}
        show: speedup
        above: 1.02
        below: 1.10
        published: 1.05
