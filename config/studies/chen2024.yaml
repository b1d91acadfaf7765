name: chen2024
title: "Chen 2024: where a GPU should keep its T-tables"
description: >-
  AES-128-ECB from 1 KiB to 1 GiB, on one CPU thread and in three GPU kernels that differ in where
  tables and round keys live. GPU times include both transfers, as in the paper.
paper:
  citation: >-
    Qiuhong Chen. GPU-Accelerated AES Algorithm. Project report for course E4750, Columbia
    University, 2024.
  numbers: ../published/chen2024.csv
differences:
  - >-
    The paper's GPU is an NVIDIA L4, of which its 2 blocks of 512 threads can use 2 of 58
    multiprocessors. Each exhibit is measured at that shape, and again with the GPU filled.
  - >-
    Our CPU variants are optimised builds. The paper's run at 0.34 and 62 MB/s, which points to no
    optimisation, and every ratio with a CPU in it moves accordingly.
  - >-
    The paper has no baseline with AES instructions or several cores, so OpenSSL on all cores is
    added.
  - >-
    Where the paper is silent we use pageable host memory, allocate outside the timer, and let a
    thread's blocks lie one grid apart. Its KB is taken as 1024 bytes.
  - >-
    Each cell is the median of repeated, verified samples after a warm-up; the paper has one figure
    a cell, and its 1 KB constant-memory encryption seems to include a first launch.

implementations:
  cpu_std: {variant: cpu-textbook}
  cpu_fast: {variant: cpu-ttable}
  gpu_all_constant: {variant: gpu-ttable-constant, transfer: blocking}
  gpu_all_shared: {variant: gpu-ttable-shared, transfer: blocking}
  gpu_warp_shuffle: {variant: gpu-ttable-shuffle, transfer: blocking}
  openssl_all_cores: {variant: cpu-openssl, threads: all}

metrics:
  kernel_throughput: {label: Kernel throughput, sum: [kernel], rate: true}

protocol:
  quick: {extra_s: 4}

sweeps:
  - implementation: &gpus [gpu_all_constant, gpu_all_shared, gpu_warp_shuffle]
    algorithm: aes-128-ecb
    direction: &directions [encrypt, decrypt]
    size: {from: 1 KiB, to: 1 GiB, times: 4}
    grid: [2x512, auto]
    quick: &thin
      size: [1 KiB, 16 KiB, 256 KiB, 1 MiB, 4 MiB]
  - implementation: cpu_std
    algorithm: aes-128-ecb
    direction: *directions
    size: {from: 1 KiB, to: 4 MiB, times: 4}
    quick: *thin
  - implementation: cpu_fast
    algorithm: aes-128-ecb
    direction: *directions
    size: {from: 1 KiB, to: 256 MiB, times: 4}
    quick: *thin
  - implementation: openssl_all_cores
    algorithm: aes-128-ecb
    size: {from: 1 KiB, to: 1 GiB, times: 4}
    quick: *thin

profile:
  - {size: 4 MiB, grid: auto, transfer: blocking}
  - {size: 4 MiB, grid: 2x512, transfer: blocking}

exhibits:
  - &table
    id: encryption-table
    original: Encryption table
    kind: table
    caption: AES-128-ECB encryption time at the paper's launch shape, 2 blocks of 512 threads.
    where: {direction: encrypt, grid: 2x512}
    rows: size
    columns: &five
      implementation: [cpu_std, cpu_fast, gpu_all_constant, gpu_all_shared, gpu_warp_shuffle]
  - <<: *table
    id: decryption-table
    original: Decryption table
    caption: AES-128-ECB decryption time at the paper's launch shape, 2 blocks of 512 threads.
    where: {direction: decrypt, grid: 2x512}
  - &graph
    id: encryption-graph
    original: Encryption graph
    kind: lines
    caption: AES-128-ECB encryption time against size, at the paper's launch shape.
    where: {direction: encrypt, grid: 2x512}
    x: size
    series: *five
    scale: log
  - <<: *graph
    id: decryption-graph
    original: Decryption graph
    caption: AES-128-ECB decryption time against size, at the paper's launch shape.
    where: {direction: decrypt, grid: 2x512}

  - id: "{direction}ion-table-filled"
    kind: table
    caption: AES-128-ECB {direction}ion time with the GPU filled.
    for_each: {direction: *directions}
    where: {grid: auto}
    rows: size
    columns: *five
    published: false
  - id: "{direction}ion-graph-filled"
    kind: lines
    caption: AES-128-ECB {direction}ion time against size, with the GPU filled.
    for_each: {direction: *directions}
    where: {grid: auto}
    x: size
    series: *five
    scale: log
    published: false

  - id: kernel-throughput
    kind: table
    caption: >-
      AES-128-ECB encryption throughput of the kernels alone, at the paper's launch shape and with
      the GPU filled.
    metric: kernel_throughput
    rows: size
    columns:
      - {label: "constant, 2x512", where: {implementation: gpu_all_constant, grid: 2x512}}
      - {label: "shared, 2x512", where: {implementation: gpu_all_shared, grid: 2x512}}
      - {label: "shuffle, 2x512", where: {implementation: gpu_warp_shuffle, grid: 2x512}}
      - {label: "constant, filled", where: {implementation: gpu_all_constant}}
      - {label: "shared, filled", where: {implementation: gpu_all_shared}}
      - {label: "shuffle, filled", where: {implementation: gpu_warp_shuffle}}
  - id: speed-up
    kind: table
    caption: >-
      The paper's speed-up beside the honest one: gpu_all_shared encrypting AES-128-ECB, transfers
      included, over one T-table thread and over OpenSSL on all cores.
    where: {implementation: gpu_all_shared}
    show: speedup
    break_even: true
    rows: size
    columns:
      - {label: "2x512 over cpu_fast", where: {grid: 2x512}, over: {implementation: cpu_fast}}
      - {label: "Filled over cpu_fast", over: {implementation: cpu_fast}}
      - {label: "Filled over OpenSSL on all cores", over: {implementation: openssl_all_cores}}

claims:
  - id: chen-1
    text: T-tables make the CPU over 100 times faster than the four separate steps.
    direction: {same: T-tables still win, reversed: The four steps now win}
    tests:
      - where: {implementation: cpu_fast, size: 4 MiB}
        over: {implementation: cpu_std}
        show: speedup
        for_each: {direction: *directions}
        above: 100
  - id: chen-2
    text: Below 4 KB the T-table CPU beats every GPU version.
    direction: {same: CPU still wins, reversed: GPU now wins}
    tests:
      - where: {implementation: cpu_fast, size: 1 KiB, grid: 2x512}
        over: {best_of: {implementation: *gpus}}
        show: speedup
        for_each: {direction: *directions}
        above: 1
  - id: chen-3
    text: For large inputs even the constant-memory kernel beats the T-table CPU.
    direction: {same: GPU still wins, reversed: CPU now wins}
    tests:
      - where: {implementation: gpu_all_constant, size: 256 MiB, grid: 2x512}
        over: {implementation: cpu_fast}
        show: speedup
        for_each: {direction: *directions}
        above: 1
  - id: chen-4
    text: For large inputs shared memory is over 10 times faster than constant memory.
    direction: {same: Shared memory still wins, reversed: Constant memory now wins}
    tests:
      - where: {implementation: gpu_all_shared, size: 1 GiB, grid: 2x512}
        over: {implementation: gpu_all_constant}
        show: speedup
        for_each: {direction: *directions}
        above: 10
  - id: chen-5
    text: Shuffling the round keys gains nothing over keeping them in shared memory.
    note: Taken as a ratio of times within 10% of 1.
    tests:
      - where: {implementation: gpu_warp_shuffle, size: 1 GiB, grid: 2x512}
        over: {implementation: gpu_all_shared}
        for_each: {direction: *directions}
        above: 0.9
        below: 1.1
  - id: chen-6
    text: For large inputs the best GPU version beats the T-table CPU, transfers included.
    direction: {same: GPU still wins, reversed: CPU now wins}
    tests:
      - where: {size: 256 MiB, grid: 2x512}
        best_of: {implementation: *gpus}
        over: {implementation: cpu_fast}
        show: speedup
        for_each: {direction: *directions}
        above: 1
  - id: chen-7
    text: For large inputs GPU time is linear in size.
    note: Taken as four times the size needing four times as long, within 10%.
    tests:
      - where: {size: 1 GiB, grid: 2x512}
        over: {size: 256 MiB}
        for_each: {implementation: *gpus, direction: *directions}
        above: 3.6
        below: 4.4
  - id: chen-8
    text: Decryption takes about as long as encryption.
    note: Taken as within 10%, at each implementation's largest size.
    tests:
      - &same-time
        where: {direction: decrypt, size: 1 GiB, grid: 2x512}
        over: {direction: encrypt}
        for_each: {implementation: *gpus}
        above: 0.9
        below: 1.1
      - <<: *same-time
        where: {direction: decrypt, size: 256 MiB}
        for_each: {implementation: cpu_fast}
      - <<: *same-time
        where: {direction: decrypt, size: 4 MiB}
        for_each: {implementation: cpu_std}
  - id: chen-9
    text: The constant kernel's throughput is far below the other two's, which are about equal.
    note: >-
      The paper reads this off a profiler and prints no values. It is judged here on bytes over
      kernel time, with "far" as over 3 times and "about equal" as within 10%.
    direction: {same: The constant kernel is still the slowest, reversed: It is now faster}
    tests:
      - label: shared over constant
        metric: kernel_throughput
        where: {implementation: gpu_all_shared, size: 256 MiB, grid: 2x512}
        over: {implementation: gpu_all_constant}
        above: 3
      - label: shuffle over shared
        metric: kernel_throughput
        where: {implementation: gpu_warp_shuffle, size: 256 MiB, grid: 2x512}
        over: {implementation: gpu_all_shared}
        above: 0.9
        below: 1.1
