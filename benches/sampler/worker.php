<?php

declare(strict_types=1);

require __DIR__ . '/../../tests/phpt/attempts.inc';

const RATE = 20;

queen_monitor_configure(json_encode([
    'interface' => QUEEN_MONITOR_INTERFACE,
    'application' => 'bench',
    'folder' => $argv[1],
    'store' => ['driver' => 'sqlite', 'path' => "{$argv[1]}/monitor.sqlite"],
    'profiling' => ['samples_per_second' => RATE],
]));

function attempt(string $class, Closure $work): mixed
{
    $event = beginJob(new PlainJob(json_encode(['job' => $class])));
    $result = $work();
    endJob($event);

    return $result;
}

function excimer(): ExcimerProfiler
{
    $profiler = new ExcimerProfiler();
    $profiler->setPeriod(1 / RATE);
    $profiler->setEventType(EXCIMER_REAL);
    $profiler->start();

    return $profiler;
}

/** As deep as a job under Laravel's worker. */
function deep(int $frames, Closure $work): mixed
{
    return $frames === 0 ? $work() : deep($frames - 1, $work);
}
