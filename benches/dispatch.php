<?php

declare(strict_types=1);

// What the package's payload hooks add to a dispatch: the time stamp and the tags.

use Tests\Support\App;
use Tests\Support\Services;

require __DIR__ . '/../tests/e2e/bootstrap.php';

/** Microseconds for one dispatch, with the hooks and without, in each of 201 interleaved rounds. */
const TIME_DISPATCHES = <<<'PHP'
    Queue::extend('unsent', fn() => new class implements Illuminate\Queue\Connectors\ConnectorInterface {
        function connect(array $config) {
            return new class(app('redis')) extends Illuminate\Queue\RedisQueue {
                function pushRaw($payload, $queue = null, array $options = []) {}
            };
        }
    });
    config(['queue.connections.unsent.driver' => 'unsent']);
    $hooks = new ReflectionProperty(Illuminate\Queue\Queue::class, 'createPayloadCallbacks');
    $laravels = array_filter($hooks->getValue(), fn($hook) => !str_starts_with($hook::class, 'QueenMonitor'));
    $kinds = ['monitored' => $hooks->getValue(), 'plain' => $laravels];
    $models = [App\Tags\Customer::keyed(42), App\Tags\Invoice::keyed(7)];
    for ($round = 0; $round < 201; $round++) {
        foreach (['to Redis' => 'redis', 'up to the send' => 'unsent'] as $what => $connection) {
            foreach ($kinds as $kind => $callbacks) {
                $hooks->setValue(null, $callbacks);
                $start = hrtime(true);
                for ($call = 0; $call < 50; $call++) { dispatch(new App\Bill(...$models))->onConnection($connection); }
                $times[$what][$kind][] = (hrtime(true) - $start) / 5e4;
            }
        }
        if (!isset(Queue::pop()->payload()['tags'][1])) {
            throw new LogicException('The jobs were not tagged.');
        }
        Queue::clear('default');
    }
    return $times;
    PHP;

$app = (new App(Services::redisQueueEnv()))->write('app/Bill.php', <<<'PHP'
    <?php
    namespace App;
    class Bill implements \Illuminate\Contracts\Queue\ShouldQueue {
        use \Illuminate\Foundation\Queue\Queueable;
        function __construct(public Tags\Customer $customer, public Tags\Invoice $invoice) {}
        function handle() {}
    }
    PHP);

echo "Dispatching a job with 2 models, against the same application without the package's hooks\n";
foreach ($app->run(TIME_DISPATCHES) as $what => $times) {
    [$monitored, $plain] = [collect($times['monitored'])->median(), collect($times['plain'])->median()];
    printf("  %-15s %6.1f us against %6.1f us: %.2fx\n", $what, $monitored, $plain, $monitored / $plain);
}
