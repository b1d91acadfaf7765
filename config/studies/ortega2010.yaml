name: ortega2010
title: "Ortega 2010: the GPU as a co-processor, from file to file"
description: >-
  Textbook AES-128-ECB encryption of files in 256 KiB chunks: serial, with OpenMP, and with CUDA.
  Total time covers reading, copies, encryption and writing; encryption time is the cipher alone.
  The paper's machines 1 and 2 are 4 and 8 OpenMP threads here.
paper:
  citation: >-
    Julian Ortega. CUDA Capable GPU as an Efficient Co-processor. Final semester project, EAFIT
    University, Medellín, 2010.
  numbers: ../published/ortega2010.csv
  machines:
    Core i5-450M / GeForce GT 330M: {threads: 4}
    Core i7-960 / Quadro FX 1800: {threads: 8}
differences:
  - >-
    The paper has two machines and we have one, so our serial and CUDA columns are the same under
    both of its headings.
  - >-
    Its serial code encrypts at 0.4 to 0.7 MB/s. Ours is the same four steps in an optimised build,
    and OpenSSL on all cores is added.
  - >-
    All our implementations share one file loop, through the page cache and with no flush to disk.
    The paper's serial program spends four times as long outside the cipher as its CUDA one does.
  - >-
    Its launch of one thread for each byte is kept. A thread takes a whole cipher block, so fifteen
    in sixteen have nothing to do. Buffers are pageable and allocated once.
  - >-
    Its encryption times with 1 kB chunks are about what it costs to queue a launch. We time the
    kernel by events, and show the host's timer with and without the wait.
  - >-
    Its forecasts come from a model that it does not give. Ours are a straight line through the sizes
    up to 256 MiB, and stand beside real runs as far as the preset allows.

implementations:
  serial: {variant: cpu-textbook, threading: serial, chunk: 256 KiB}
  openmp: {variant: cpu-textbook, chunk: 256 KiB}
  cuda: {variant: gpu-textbook, grid: 1024x256, chunk: 256 KiB}
  cuda_1k: {variant: gpu-textbook, grid: 4x256, chunk: 1 KiB}
  openssl_all_cores: {variant: cpu-openssl, threads: all, chunk: 256 KiB}

metrics:
  total: {label: Total time, sum: [wall]}
  encryption: {label: Encryption time, sum: [kernel]}
  launch_and_wait: {label: Launch and wait, sum: [launch, wait]}

protocol:
  first_rounds: 3
  quick: {samples: 9, extra_s: 4}
  standard: {samples: 15}
  full: {rounds: 3, samples: 3}

sweeps:
  - &sweep
    implementation: [serial, openmp, cuda, cuda_1k, openssl_all_cores]
    algorithm: aes-128-ecb
    io: file
    threads: &machines [4, 8]
    size: &sizes {from: 256 KiB, to: 256 MiB}
    quick:
      size: [256 KiB, 1 MiB, 4 MiB, 8 MiB]
  - <<: *sweep
    implementation: [serial, openmp]
    size: &large [512 MiB, 1 GiB, 2 GiB]
    standard: {size: 512 MiB}
    quick: none
  - <<: *sweep
    implementation: cuda
    size: *large
    quick: none
  - variant: &swept [gpu-textbook, gpu-ttable-banked, cpu-openssl]
    algorithm: aes-128-ecb
    io: file
    size: 16 MiB
    chunk: {from: 1 KiB, to: 16 MiB, times: 4}
    quick:
      chunk: [16 KiB, 256 KiB, 4 MiB]

exhibits:
  - original: Table {number}
    numbers: [2, 3, 6, 7]
    kind: table
    <<: &times
      caption: "{metric} by file size, with {threads} OpenMP threads."
      for_each: &each {threads: *machines, metric: [total, encryption]}
      statistic: mean
    rows: {size: *sizes}
    columns: &three {implementation: [serial, openmp, cuda]}
  - original: Figure {number}
    numbers: [11, 12, 15, 16]
    kind: lines
    <<: *times
    x: {size: *sizes}
    series: *three
  - original: Table {number}
    numbers: [4, 5, 8, 9]
    kind: table
    <<: &speed-ups
      caption: Speed-up over serial in {metric}, by file size, with {threads} OpenMP threads.
      for_each: *each
      statistic: mean
      over: {implementation: serial}
      show: speedup
    rows: {size: *sizes}
    columns: &two {implementation: [openmp, cuda]}
  - original: Figure {number}
    numbers: [13, 14, 17, 18]
    kind: lines
    <<: *speed-ups
    x: {size: *sizes}
    series: *two
  - original: Figure 19
    kind: lines
    caption: Encryption time as a percentage of total time. The numbers name the paper's machines.
    metric: encryption
    statistic: mean
    over: {metric: total}
    show: percent
    x: {size: *sizes}
    series:
      - {label: serial (1), where: {implementation: serial, threads: 4}}
      - {label: serial (2), where: {implementation: serial, threads: 8}}
      - {label: "openmp, 4 threads (1)", where: {implementation: openmp, threads: 4}}
      - {label: "openmp, 8 threads (2)", where: {implementation: openmp, threads: 8}}
      - {label: cuda (1), where: {implementation: cuda, threads: 4}}
      - {label: cuda (2), where: {implementation: cuda, threads: 8}}

  - original: Table {number}
    numbers: 10-11
    kind: table
    <<: &forecasts
      caption: Total time of large files, forecast and measured, with {threads} OpenMP threads.
      for_each: {threads: *machines}
      metric: total
      statistic: mean
      unit: s
    rows: {size: *large}
    columns: &forecast-and-measured
      - {label: "serial, forecast", where: {implementation: serial}, forecast_from: 256 MiB}
      - {label: "serial, measured", where: {implementation: serial}}
      - {label: "openmp, forecast", where: {implementation: openmp}, forecast_from: 256 MiB}
      - {label: "openmp, measured", where: {implementation: openmp}}
      - {label: "cuda, forecast", where: {implementation: cuda}, forecast_from: 256 MiB}
      - {label: "cuda, measured", where: {implementation: cuda}}
  - original: Figure {number}
    numbers: 20-21
    kind: bars
    <<: *forecasts
    x: {size: *large}
    series: *forecast-and-measured
  - original: Figure {number}
    numbers: 22-23
    kind: lines
    <<: *speed-ups
    caption: >-
      Speed-up over serial in total time, measured and as the forecast's trend, with {threads} OpenMP
      threads.
    for_each: {threads: *machines}
    metric: total
    x: {size: {from: 256 KiB, to: 2 GiB}}
    series:
      - {label: "openmp, measured", where: {implementation: openmp}}
      - {label: "openmp, forecast", where: {implementation: openmp}, forecast_from: 256 MiB}
      - {label: "cuda, measured", where: {implementation: cuda}}
      - {label: "cuda, forecast", where: {implementation: cuda}, forecast_from: 256 MiB}

  - original: Table 12
    kind: table
    caption: Total and encryption time of cuda with 1 KiB chunks, in each of three runs.
    <<: &small-chunks {statistic: mean, where: {implementation: cuda_1k}}
    rows: {size: *sizes}
    columns:
      - {label: "Total, run 1", metric: total, round: 1}
      - {label: "Encryption, run 1", metric: encryption, round: 1}
      - {label: "Total, run 2", metric: total, round: 2}
      - {label: "Encryption, run 2", metric: encryption, round: 2}
      - {label: "Total, run 3", metric: total, round: 3}
      - {label: "Encryption, run 3", metric: encryption, round: 3}
  - original: Table 13
    kind: table
    caption: Mean total and encryption time of cuda with 1 KiB chunks.
    <<: *small-chunks
    rows: {size: *sizes}
    columns: &both-times {metric: [total, encryption]}
  - original: Figure 24
    kind: lines
    caption: Mean total and encryption time of cuda with 1 KiB chunks, against file size.
    <<: *small-chunks
    x: {size: *sizes}
    series: *both-times
  - original: Figure 25
    kind: lines
    caption: Speed-up of cuda with 1 KiB chunks over serial, in total and in encryption time.
    <<: *small-chunks
    over: {implementation: serial}
    show: speedup
    x: {size: *sizes}
    series: *both-times

  - id: with-and-without-the-wait
    kind: table
    caption: >-
      The paper's open question: encryption time on a host timer that stops when the launch returns,
      and on one that waits for the kernel. Without the wait it counts launches, not encryption.
    statistic: mean
    rows: {size: *sizes}
    columns:
      - {label: "256 KiB chunks, no wait", where: {implementation: cuda}, metric: launch}
      - {label: "256 KiB chunks, with wait", where: {implementation: cuda}, metric: launch_and_wait}
      - {label: "1 KiB chunks, no wait", where: {implementation: cuda_1k}, metric: launch}
      - {label: "1 KiB chunks, with wait", where: {implementation: cuda_1k}, metric: launch_and_wait}
  - id: chunk-size
    kind: lines
    caption: Throughput of a 16 MiB file against chunk size. OpenSSL runs on one thread.
    metric: throughput
    statistic: mean
    where: {size: 16 MiB}
    x: chunk
    series: {variant: *swept}
    published: false
  - id: speed-up
    kind: table
    caption: >-
      The paper's speed-up beside the honest one: cuda in total time, over serial and over OpenSSL on
      all cores.
    metric: total
    statistic: mean
    where: {implementation: cuda}
    show: speedup
    break_even: true
    rows: {size: *sizes}
    columns:
      - {label: Over serial, over: {implementation: serial}}
      - {label: Over OpenSSL on all cores, over: {implementation: openssl_all_cores}}

claims:
  - id: ortega-1
    text: CUDA's speed-up in total time peaks at 9.8 or more.
    direction: &gpu {same: GPU still wins, reversed: CPU now wins}
    tests:
      - <<: &over-serial
          metric: total
          statistic: mean
          where: {implementation: cuda}
          over: {implementation: serial}
          show: speedup
        peak: {size: *sizes}
        above: 9.8
  - id: ortega-2
    text: CUDA's speed-up in encryption time peaks at 18 or more.
    direction: *gpu
    tests:
      - {<<: *over-serial, metric: encryption, peak: {size: *sizes}, above: 18}
  - id: ortega-3
    text: At every size and in both times, CUDA beats OpenMP, and OpenMP beats serial.
    direction: {same: The order is the same, reversed: The order is reversed}
    tests:
      - statistic: mean
        for_each: {size: *sizes, threads: *machines, metric: [total, encryption]}
        rising: {implementation: [cuda, openmp, serial]}
  - id: ortega-4
    text: OpenMP's speed-up is over 1.5 in total time, and higher in encryption time.
    direction: {same: OpenMP still wins, reversed: Serial now wins}
    tests:
      - <<: &openmp
          <<: *over-serial
          where: {implementation: openmp, size: 256 MiB}
          for_each: {threads: *machines}
        above: 1.5
      - {<<: *openmp, rising: {metric: [total, encryption]}}
  - id: ortega-5
    text: CUDA's speed-up in total time rises with size, and is level from 8 MB.
    note: Level is taken as the largest within 10% of the smallest.
    tests:
      - {<<: *over-serial, rising: {size: [256 KiB, 8 MiB]}}
      - {<<: *over-serial, label: from 8 MiB, spread: {size: {from: 8 MiB, to: 256 MiB}}, below: 1.1}
  - id: ortega-6
    text: Encryption is a smaller share of total time for CUDA and for 8 threads than for serial.
    direction: {same: The share is still smaller, reversed: The share is now larger}
    tests:
      - <<: &share
          metric: encryption
          statistic: mean
          where: {size: 256 MiB, threads: 8}
          over: {metric: total}
        falling: {implementation: [serial, cuda]}
      - {<<: *share, falling: {implementation: [serial, openmp]}}
  - id: ortega-7
    text: Total time is longer with 1 kB chunks than with 256 kB chunks.
    direction: {same: Small chunks still lose, reversed: Small chunks now win}
    tests:
      - <<: &chunks
          statistic: mean
          where: {implementation: cuda_1k, size: 256 MiB}
          over: {implementation: cuda}
        metric: total
        above: 1
  - id: ortega-8
    text: Encryption time is far shorter with 1 kB chunks than with 256 kB chunks.
    note: >-
      The author doubts this himself. Far is taken as under half. The table of times with and without
      the wait shows what a timer that does not wait would report.
    direction: {same: Small chunks still win, reversed: Small chunks lose once the kernel is timed}
    tests:
      - {<<: *chunks, metric: encryption, below: 0.5}
  - id: ortega-9
    text: By the forecast, CUDA's speed-up in total time is higher at 2 GB than at 256 MB.
    note: >-
      Higher is taken as by over 5%. Judged on real runs, at the largest pair of sizes eight times
      apart that the preset has.
    tests:
      - <<: *over-serial
        rising: {size: [256 MiB, 2 GiB]}
        above: 1.05
        published: 1.35
