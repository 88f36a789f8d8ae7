<?php

declare(strict_types=1);

// Runs awkward jobs under the sampler until it has taken $argv[2] samples, and ends in the middle of one.

[, $folder, $wanted] = $argv;

// @mago-expect lint:file-name
final class Awkward
{
    public function __call(string $name, array $arguments): int
    {
        return spin(300) + strlen($name);
    }

    public function __destruct()
    {
        spin(300);
    }
}

function spin(int $steps): int
{
    for ($sum = 0; $steps > 0; $steps--) {
        $sum = ($sum + small($steps, "secret_{$steps}")) % 1000;
    }

    return $sum;
}

function small(int $number, string $secret): int
{
    return $number + strlen($secret);
}

function in_fiber(): void
{
    for ($round = 0; $round < 5; $round++) {
        Fiber::suspend(spin(100));
    }
}

function numbers(): Generator
{
    for ($round = 0; $round < 10; $round++) {
        yield spin(30);
    }
}

function delegate(int $depth): Generator
{
    spin(100);
    yield from $depth > 0 ? delegate($depth - 1) : numbers();
}

function recurse(int $depth): int
{
    return $depth === 0 ? spin(500) : 1 + recurse($depth - 1);
}

function throws(int $depth, Awkward $held): never
{
    spin(30);
    $depth === 0 ? throw new RuntimeException('secret_message') : throws($depth - 1, new Awkward());
}

function ask(array $request): array
{
    queen_monitor_ask('{"ask":"refresh"}');

    return json_decode(queen_monitor_ask(json_encode($request))[1], true);
}

$counts = ['interrupted' => 0, 'failed_children' => 0];
$jobs = [
    'fibers' => static function (): void {
        $fibers = [new Fiber(in_fiber(...)), new Fiber(in_fiber(...))];
        array_map(static fn(Fiber $fiber) => $fiber->start(), $fibers);
        while (!$fibers[0]->isTerminated()) {
            $fibers[0]->resume();
        }
    },
    'generators' => static fn() => iterator_to_array(delegate(4), false),
    'closures' => static fn() => array_map(static fn(int $steps) => (static fn() => spin($steps))(), range(1, 50)),
    // @mago-expect lint:no-eval
    'eval' => static fn() => eval('return (function () { return spin(' . random_int(1, 2000) . '); })();'),
    'recursion' => static fn() => recurse(random_int(0, 9) === 0 ? 5000 : 20),
    'exceptions' => static function (): void {
        try {
            throws(5, new Awkward());
        } catch (RuntimeException) {
            return;
        }
    },
    'magic' => static fn() => (new Awkward())->{'secret_' . random_int(1, 99)}(),
    'waits' => static function () use (&$counts): void {
        [$read, $none] = [stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0), null];
        $counts['interrupted'] += (int) (time_nanosleep(0, 100_000) !== true);
        $counts['interrupted'] += (int) (stream_select($read, $none, $none, 0, 50) === false);
    },
    'forks' => static function () use (&$counts): void {
        $child = random_int(0, 199) === 0 ? pcntl_fork() : null;
        if ($child === 0) {
            exit(spin(100) < 0 ? 1 : 0);
        }
        $counts['failed_children'] += (int) (
            $child !== null
            && (pcntl_waitpid($child, $status) !== $child || $status !== 0)
        );
    },
];

queen_monitor_configure(json_encode([
    'application' => 'soak',
    'folder' => $folder,
    'store' => ['driver' => 'sqlite', 'path' => "{$folder}/monitor.sqlite"],
    'base_path' => __DIR__,
    'interface' => QUEEN_MONITOR_INTERFACE,
    'profiling' => ['samples_per_second' => 10_000],
]));
require __DIR__ . '/../../phpt/attempts.inc';
for ($samples = 0; $samples < $wanted;) {
    for ($until = hrtime(true) + 1e9; hrtime(true) < $until;) {
        foreach ($jobs as $class => $job) {
            $event = beginJob(new PlainJob(json_encode(['job' => $class])));
            $job();
            endJob($event);
        }
    }
    queen_monitor_worker_stopping(false);
    $profiles = array_map(static fn($class) => ask(['ask' => 'profile', 'class' => $class]), array_keys($jobs));
    $samples = array_sum(array_column($profiles, 'samples'));
}

$names = [];
foreach (array_keys($jobs) as $class) {
    $folded = base64_decode(ask(['ask' => 'export_profile', 'class' => $class, 'format' => 'folded'])['base64'], true);
    $names = array_unique([...$names, ...preg_split('/;| \d+\n/', $folded, flags: PREG_SPLIT_NO_EMPTY)]);
}
$exists = static fn(string $name): bool => (
    function_exists($name)
    || str_contains($name, '::') && method_exists(...explode('::', $name))
    || preg_match('/^(\{closure\}|\([a-z ]+\)|soak\.php(\(\d+\) : eval\(\)\'d code)?)$/', $name) === 1
);
$opcache = opcache_get_status(false);
echo
    json_encode([
        ...$counts,
        'samples' => $samples,
        'torn' => array_sum(array_column($profiles, 'torn_samples')),
        'names' => implode(' ', $names),
        'strangers' => array_values(array_filter($names, static fn($name) => !$exists($name))),
        'opcache' => $opcache !== false,
        'jit' => $opcache['jit']['on'] ?? false,
    ])
;

// The engine shuts down under the sampler.
$event = beginJob(new PlainJob('{"job":"shutdown"}'));
register_shutdown_function(static fn() => recurse(3000) + spin(200_000));
$kept = array_map(static fn() => new Awkward(), range(1, 500));
