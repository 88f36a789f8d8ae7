<?php

declare(strict_types=1);

// Jobs that time their own parts, under both profilers at once.

require __DIR__ . '/worker.php';

function in_loop(float $milliseconds): void
{
    for ($until = hrtime(true) + ($milliseconds * 1e6); hrtime(true) < $until;) {
        for ($step = 0, $sum = 0; $step < 1000; $step++) {
            $sum += $step;
        }
    }
}

function in_calls(float $milliseconds): void
{
    for ($until = hrtime(true) + ($milliseconds * 1e6); hrtime(true) < $until;) {
        array_map(static fn(int $number): int => deep(3, static fn() => $number), range(1, 50));
    }
}

function in_query(float $milliseconds): void
{
    static $database = new PDO('sqlite::memory:');
    $rows = (int) ($milliseconds * 3000);
    $database->query(
        "with recursive n(i) as (select 1 union all select i + 1 from n where i < {$rows}) select sum(i) from n",
    );
}

function in_curl(float $milliseconds): void
{
    $silent = stream_socket_server('tcp://127.0.0.1:0');
    $curl = curl_init('http://' . stream_socket_get_name($silent, false));
    curl_setopt_array($curl, [
        CURLOPT_TIMEOUT_MS => (int) $milliseconds + 1,
        CURLOPT_NOSIGNAL => true,
        CURLOPT_PROXY => '',
    ]);
    curl_exec($curl);
}

function in_sleep(float $milliseconds): void
{
    usleep((int) ($milliseconds * 1000));
}

const PARTS = ['in_loop' => 0.3, 'in_calls' => 0.15, 'in_query' => 0.2, 'in_curl' => 0.25, 'in_sleep' => 0.1];

function shares(string $folded): array
{
    $counts = [];
    foreach (array_keys(PARTS) as $part) {
        $counts[$part] = array_sum(preg_replace('/.* /', '', preg_grep("/{$part}/", explode("\n", $folded))));
    }

    return percentages($counts);
}

function percentages(array $amounts): array
{
    return array_map(static fn($amount) => (100 * $amount) / array_sum($amounts), $amounts);
}

$results = [];
// The short jobs are sampled by chance alone, so they need more samples for the same precision.
foreach (['Jobs of 1 s' => [1000, 60], 'Jobs of 10 ms' => [10, 240]] as $class => [$milliseconds, $seconds]) {
    [$true, $excimer] = [array_map(static fn() => 0, PARTS), excimer()];
    for ($until = time() + $seconds; time() < $until;) {
        attempt($class, static function () use (&$true, $milliseconds): void {
            foreach (PARTS as $part => $share) {
                $true[$part] -= hrtime(true);
                $part($share * $milliseconds);
                $true[$part] += hrtime(true);
            }
        });
    }
    $excimer->stop();
    queen_monitor_worker_stopping(false);
    $ask = json_encode(['ask' => 'export_profile', 'class' => $class, 'format' => 'folded']);
    $export = json_decode(queen_monitor_ask($ask)[1], true);
    $results[$class] = [
        'samples' => $export['samples'],
        'true' => percentages($true),
        'ours' => shares(base64_decode($export['base64'], true)),
        'excimer' => shares($excimer->getLog()->formatCollapsed()),
    ];
}
echo json_encode($results);
