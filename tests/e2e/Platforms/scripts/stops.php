<?php

declare(strict_types=1);

// Stops its own jobs, which are anywhere in PHP's instructions just then. It needs no Laravel. stops.php FOLDER STOPS

require __DIR__ . '/../../../phpt/attempts.inc';
require __DIR__ . '/../../../../laravel-bridge/src/Recording/JobStopped.php';

[, $folder, $stops] = $argv;

queen_monitor_configure(json_encode([
    'interface' => QUEEN_MONITOR_INTERFACE,
    'application' => 'stops',
    'folder' => $folder,
    'base_path' => __DIR__,
    'store' => ['driver' => 'sqlite', 'path' => "{$folder}/store.sqlite"],
]));
queen_monitor_worker_started(json_encode(['can_stop' => true]));

function ask(array $request): mixed
{
    queen_monitor_ask('{"ask":"refresh"}');

    return json_decode(queen_monitor_ask(json_encode($request))[1], true);
}

function words(): iterable
{
    try {
        yield from array_map(md5(...), range('a', 'h'));
    } finally {
        str_repeat('x', 100);
    }
}

function churn(int $turn): array
{
    $kept = new class("turn {$turn}") {
        public function __construct(
            public string $name,
        ) {}

        public function __call(string $name, array $arguments): string
        {
            return "{$name}: {$this->name} of {$arguments[0]}";
        }

        public function __destruct()
        {
            $this->name .= '!';
        }
    };
    $words = [];
    foreach (words() as $at => $word) {
        try {
            $words[] = [$at => $kept->anything($word), ...explode('a', $word), strlen(...)];
            array_map(static fn(string $own) => $own > 'c' ? throw new RuntimeException($own) : $own, [$word]);
        } catch (RuntimeException $fault) {
            $words[] = match ($at % 2) {
                0 => $fault->getMessage(),
                1 => sprintf('%s %d', $word, count($words)),
            };
        } finally {
            usort($words, static fn($a, $b) => gettype($a) <=> gettype($b));
        }
    }

    return $words;
}

$seen = ['stopped' => 0, 'finally' => 0, 'untouched' => 0];
$address = 'tcp://' . stream_socket_get_name($silent = stream_socket_server('tcp://127.0.0.1:0'), false);
for ($number = 0; $number < $stops; $number++) {
    foreach ([true, false] as $isMeant) {
        $event = beginJob(new PlainJob(json_encode([
            'uuid' => $id = "job-{$number}-{$isMeant}",
            'displayName' => 'Churn',
        ])));
        $work = static function () use ($isMeant, $id, $number, $address, &$seen): void {
            try {
                if ($isMeant) {
                    $run = ask(['ask' => 'running_jobs', 'filter' => ['job' => $id]])['runs'][0];
                    $order = [
                        'job_id' => $id,
                        'started_us' => $run['started_us'],
                        'by' => 'the drill',
                        'kills' => false,
                    ];
                    ask(['ask' => 'stop_job', 'order' => $order, 'is_withdrawn' => false]);
                    ask(['ask' => 'stop_job', 'order' => $order, 'is_withdrawn' => true]);
                }
                $socket = $isMeant && ($number % 25) === 0 ? stream_socket_client($address) : null;
                for ($turn = 0; $isMeant || $turn < 50; $turn++) {
                    $socket !== null ? fread($socket, 1) : churn($turn);
                }
                $seen['untouched']++;
            } finally {
                $seen['finally']++;
            }
        };
        try {
            listener()->pass(null, $work);
            endJob($event);
        } catch (QueenMonitor\Recording\JobStopped $stopped) {
            $seen['stopped'] += (int) $isMeant;
            endJob($event, $stopped);
        }
    }
}
echo json_encode($seen);
