<?php

declare(strict_types=1);

// Plays jobs to the native listeners, with stand-ins under Laravel's names, since Laravel 13 does not run on PHP 8.2.
// listeners.php FOLDER LAYOUT [DEATH]

[, $folder, $layout] = $argv;

// The property that holds the queue's name, and what its getter gives.
[$property, $getter] = [
    'usual' => ['queue', '$this->queue'],
    'renamed' => ['lane', '$this->lane'],
    'reinterpreted' => ['queue', '"real-{$this->queue}"'],
][$layout];
// @mago-expect lint:no-eval
eval(<<<PHP
    namespace Illuminate\\Queue\\Jobs;
    abstract class Job {
        static \$calls = 0;
        protected \$deleted = false, \$released = false, \$failed = false, \$connectionName = 'c', \${$property} = 'q';
        function set(string \$flag) { \$this->\$flag = true; return \$this; }
        function getConnectionName() { return \$this->connectionName; }
        function getQueue() { self::\$calls++; return {$getter}; }
        function hasFailed() { self::\$calls++; return \$this->failed; }
        function isReleased() { return \$this->released; }
        function isDeleted() { return \$this->deleted; }
    }
    class RedisJob extends Job {
        protected \$decoded;
        function __construct(protected \$job) { \$this->decoded = json_decode(\$job, true); }
        function getRawBody() { return \$this->job; }
        function attempts() { return (\$this->decoded['attempts'] ?? null) + 1; }
    }
    class DatabaseJobRecord {
        function __construct(protected \$record) {}
        function __get(\$key) { return \$this->record->\$key; }
    }
    class DatabaseJob extends Job {
        function __construct(protected \$job, protected \$database) {}
        function getRawBody() { return \$this->job->payload; }
        function attempts() { return (int) \$this->job->attempts; }
        function getJobRecord() { return \$this->job; }
    }
    namespace Illuminate\\Database;
    class Connection {
        protected \$config = ['driver' => 'mysql'], \$tablePrefix = 'app_';
        function getConfig(\$key) { return \$this->config[\$key]; }
        function getDriverName() { return \$this->getConfig('driver'); }
    }
    PHP);

use Illuminate\Database\Connection;
use Illuminate\Queue\Jobs\DatabaseJob;
use Illuminate\Queue\Jobs\DatabaseJobRecord;
use Illuminate\Queue\Jobs\Job;
use Illuminate\Queue\Jobs\RedisJob;

queen_monitor_configure(json_encode([
    'interface' => QUEEN_MONITOR_INTERFACE,
    'application' => 'listeners',
    'folder' => $folder,
    'failure_messages' => true,
    'store' => ['driver' => 'sqlite', 'path' => "{$folder}/store.sqlite"],
    'profiling' => ['samples_per_second' => 0],
]));
$ask = static function (array $request): array {
    queen_monitor_ask('{"ask":"refresh"}');

    return json_decode(queen_monitor_ask(json_encode($request))[1], true);
};
$listener = new class extends QueenMonitorListener {
    public array $faults = [];

    protected function joinBus(): bool
    {
        return true;
    }

    protected function report(Throwable $fault): void
    {
        $this->faults[] = $fault->getMessage();

        throw new LogicException('Not even this escapes.');
    }
};
$event = static fn(mixed $job, mixed $exception = null) => new class($job, $exception) {
    public function __construct(
        public mixed $job,
        public mixed $exception,
    ) {}
};
$query = static fn(string $sql) => $listener->queried(new class($sql, 1.5, new Connection()) {
    public function __construct(
        public $sql,
        public $time,
        public $connection,
    ) {}
});
$payload = static fn(string $class) => json_encode([
    'uuid' => uniqid(),
    'job' => 'Illuminate\Queue\CallQueuedHandler@call',
    'data' => ['commandName' => $class],
]);
$kinds = [
    'Redis' => static fn() => new RedisJob($payload('Redis')),
    'Database' => static fn() => new DatabaseJob(
        new DatabaseJobRecord((object) ['payload' => $payload('Database'), 'attempts' => 1, 'available_at' => '5']),
        (object) ['table' => 'jobs'],
    ),
    'Subclass' => static fn() => new class($payload('Subclass')) extends RedisJob {},
];

$declare = static function (): void {
    function twice(): void {}
};
$death = ['exit' => static fn() => exit(3), 'fatal' => static fn() => [$declare(), $declare()]];
if (($argv[3] ?? null) !== null) {
    [$how, $where] = explode(' in ', $argv[3]);
    register_shutdown_function(static fn() => print json_encode(queen_monitor_worker_stopping(true)));
    $listener->started($event($kinds['Redis']()));
    $where === 'job'
        ? $listener->pass(null, $death[$how])
        : $listener->started($event(new class($death[$how]) {
            public function __construct(
                private Closure $die,
            ) {}

            public function getQueue(): void
            {
                ($this->die)();
            }
        }));

    exit('It went on.');
}

$seen = [];
foreach ($kinds as $kind => $make) {
    foreach (['first', 'plain', 'released', 'skipped', 'failed'] as $case) {
        Job::$calls = 0;
        $listener->started($event($job = $make()));
        $query('select "a secret"');
        try {
            $work = static fn(string $own) => $own === 'failed' ? throw new RuntimeException('broke') : [$own];
            $case === 'skipped' || $listener->pass($case, $work) === [$case] || exit('The result was lost.');
            $job->set($case === 'released' ? 'released' : 'deleted');
            $query('delete from `app_jobs` where `id` = ?');
            $listener->processed($event($job));
        } catch (RuntimeException $exception) {
            $listener->threw($event($job, $exception));
            $listener->failed($event($job->set('failed'), $exception));
        }
        $listener->abandoned($event($job));
        $seen['asked'][$kind] = ($seen['asked'][$kind] ?? false) || $case !== 'first' && Job::$calls > 0;
    }
}

$listener->started($event($job = new RedisJob($payload('Fiber'))));
$fiber = new Fiber(static fn() => $listener->pass(1, static fn(int $one) => $one + Fiber::suspend()));
$fiber->start();
$fiber->resume(2);
$seen['fiber'] = $fiber->getReturn();
$listener->timedOut($event($job));

// None of these is an attempt, and none may harm the process.
$listener->started($event(new class('{}') extends RedisJob {
    public function getRawBody(): never
    {
        throw new RuntimeException('no body');
    }
}));
foreach (array_diff(get_class_methods(QueenMonitorListener::class), ['pass']) as $method) {
    $listener->{$method}();
    array_map($listener->{$method}(...), [7, new stdClass(), $event('no job', 'no exception')]);
}
$seen['faults'] = $listener->faults;

queen_monitor_worker_stopping(false);
foreach ($ask(['ask' => 'jobs'])['classes'] as $line) {
    $outcomes = array_intersect_key($line, array_flip(['processed', 'released', 'failed', 'timed_out', 'skipped']));
    $seen['classes'][$line['class']] = array_filter($outcomes);
}
$seen['queues'] = array_unique(array_column(
    array_merge(...array_column($ask(['ask' => 'jobs'])['classes'], 'queues')),
    'queue',
));
$seen['queries'] = array_map(
    static fn(string $class) => $ask(['ask' => 'profile', 'class' => $class])['per_attempt']['queries'],
    [
        'Redis',
        'Database',
    ],
);

$job = new class {
    public $chained = [];
};
$stamp = static fn(array $payload) => queen_monitor_stamp($payload, [$job::class => 7]);
$seen['stamps'] = [$stamp([]), $stamp(['data' => ['command' => $job, 'commandName' => $job], 'createdAt' => 'x'])];

echo json_encode($seen);
