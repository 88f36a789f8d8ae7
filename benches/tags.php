<?php

declare(strict_types=1);

// What tags cost: at dispatch against reflection, and in a worker against a job without a monitored tag.

use Tests\Support\App;
use Tests\Support\Process;
use Tests\Support\Services;

require __DIR__ . '/../tests/e2e/bootstrap.php';

const WORKER_JOBS = 3000;

const WORKER_ROUNDS = 5;

const CHARGE_JOB = <<<'PHP'
    <?php
    namespace App;
    class Charge implements \Illuminate\Contracts\Queue\ShouldQueue {
        public int $tries = 3, $timeout = 60, $cents = 1999;
        public ?string $connection = null, $queue = null, $note = null;
        protected string $currency = 'EUR', $reference = 'A-17';
        protected array $options = ['retry' => true], $lines = [];
        private bool $isTest = false;
        private float $rate = 0.19;
        function __construct(public Tags\Customer $customer, private Tags\Customer $invoice) {}
        function handle() {}
    }
    PHP;

/** Microseconds for the whole payload hook, for it with tags off, and for the reference, in each of 21 interleaved rounds. */
const TIME_TAGGING = <<<'PHP'
    class Order extends App\Tags\Customer { use Illuminate\Database\Eloquent\Concerns\HasUuids; }
    class Coded extends App\Tags\Customer { function getIdAttribute($id) { return "C-{$id}"; } }
    // The hook looks for these two among its callers.
    function push($hook, $job, $calls) { return createPayload($hook, $job, $calls); }
    function createPayload($hook, $job, $calls) {
        $data = ['commandName' => $job, 'command' => $job, 'batchId' => null];
        $payload = ['displayName' => $job::class, 'data' => $data, 'createdAt' => time()];
        for ($call = 0; $call < $calls; $call++) { $members = $hook('redis', null, $payload); }
        return $members;
    }
    [$hook, $untagged] = array_map(function ($isTagging) {
        config(['queen-monitor.tags.enabled' => $isTagging]);
        app()->forgetInstance(QueenMonitor\Settings\Settings::class);
        return app()->build(QueenMonitor\Recording\PayloadHook::class);
    }, [true, false]);
    return array_map(function ($job) use ($hook, $untagged) {
        if (push($hook, $job, 2)['tags'] !== App\Tags\Reference::tags($job)) {
            throw new LogicException('The two disagree.');
        }
        for ($round = 0; $round < 21; $round++) {
            $start = hrtime(true);
            push($hook, $job, 2000);
            $middle = hrtime(true);
            for ($call = 0; $call < 2000; $call++) { App\Tags\Reference::tags($job); }
            $times['ours'][] = ($middle - $start) / 2e6;
            $times['reference'][] = (($start = hrtime(true)) - $middle) / 2e6;
            push($untagged, $job, 2000);
            $times['untagged'][] = (hrtime(true) - $start) / 2e6;
        }
        return $times;
    }, [
        'integer keys' => new App\Charge(App\Tags\Customer::keyed(42), App\Tags\Invoice::keyed(7)),
        'HasUuids keys' => new App\Charge(Order::keyed((string) Str::uuid()), Order::keyed((string) Str::uuid())),
        'accessor keys' => new App\Charge(Coded::keyed(42), Coded::keyed(7)),
    ]);
    PHP;

/** Microseconds for monitoring alone: the listeners, the journal, and then the publish and the fold. */
const TIME_MONITORING = <<<'PHP'
    [$queue, $events] = [Queue::connection(), app('events')];
    $jobs = array_map(function ($tags) use ($queue) {
        dispatch(new App\Tags\TaggedJob($tags));
        $job = $queue->pop();
        $job->delete();
        return $job;
    }, ['ordinary' => [], 'monitored' => ['billing', 'customer:42']]);
    for ($round = 0; $round < 11; $round++) {
        foreach ($jobs as $kind => $job) {
            $started = new Illuminate\Queue\Events\JobProcessing('redis', $job);
            $ended = new Illuminate\Queue\Events\JobProcessed('redis', $job);
            $start = hrtime(true);
            for ($call = 0; $call < 20_000; $call++) { $events->dispatch($started); $events->dispatch($ended); }
            app(QueenMonitor\Native\Reports::class)->refresh();
            $times[$kind][] = (hrtime(true) - $start) / 2e7;
        }
    }
    return $times;
    PHP;

/** The processor time of a whole worker, its flush thread included, in microseconds. */
function worker_time(App $app): float
{
    $before = Process::cpuMicroseconds();
    $app->work('--quiet')->succeeded();

    return Process::cpuMicroseconds() - $before;
}

$app = (new App(Services::redisQueueEnv()))->write('app/Charge.php', CHARGE_JOB);

echo "Tagging a job with 2 models and 12 other properties (targets: 12x, 10x and 1x)\n";
foreach ($app->run(TIME_TAGGING) as $keys => $times) {
    [$hook, $untagged, $reference] = array_map(static fn(string $kind) => collect(
        $times[$kind],
    )->median(), ['ours', 'untagged', 'reference']);
    $ours = $hook - $untagged;
    printf('  %-14s %5.2f us, by reflection %5.2f us: %.1fx as fast', $keys, $ours, $reference, $reference / $ours);
    printf("; the whole hook, with its stamp, %.2f us: %.1fx\n", $hook, $reference / $hook);
}

$app->json('queen:tags', 'add', 'customer:42');
$costs = [];
for ($round = 0; $round < WORKER_ROUNDS; $round++) {
    $boot = worker_time($app);
    foreach (['ordinary' => '[]', 'monitored' => '["billing", "customer:42"]'] as $kind => $tags) {
        $app->run('foreach (range(1, ' . WORKER_JOBS . ") as \$_) { dispatch(new App\\Tags\\TaggedJob({$tags})); }");
        $costs[$kind][] = (worker_time($app) - $boot) / WORKER_JOBS;
    }
}
if (count($app->json('queen:tags', 'show', 'customer:42')['jobs']) !== 100) {
    throw new LogicException('The tagged jobs were not recorded.');
}

echo "An empty job on Redis with a monitored tag, against one without tags (target: under 1.5x)\n";
foreach (['whole worker' => $costs, 'monitoring only' => $app->run(TIME_MONITORING)] as $what => $times) {
    [$ordinary, $monitored] = [collect($times['ordinary'])->median(), collect($times['monitored'])->median()];
    printf("  %-16s %6.1f us against %6.1f us: %.2fx\n", $what, $monitored, $ordinary, $monitored / $ordinary);
}
