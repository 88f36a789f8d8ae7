<?php

declare(strict_types=1);

namespace Tests\Queues;

/** How we read drivers whose clients the test bed lacks. Those clients are stand-ins here, so only our side is tested. */
final class OtherDriversTest extends QueueTestCase
{
    private const URL = 'https://sqs.test/123456789012/orders-live';

    public function testAnSqsUrlIsOneQueueAskedOnceAndItsBackoffIsNotRunning(): void
    {
        $app = $this->app(['QUEUE_CONNECTION' => 'sqs'])->configure('queue', [
            'connections' => [
                'sqs' => ['driver' => 'sqs', 'queue' => self::URL, 'suffix' => '-live'],
            ],
        ]);
        $app->configure('queen-monitor', ['waits' => ['sqs:' . self::URL => 30]]);
        $app->write('client.php', '<?php namespace Aws\Sqs;
            class SqsClient {
                public $asked = [];
                function __call($name, $arguments) {
                    $this->asked[] = "$name {$arguments[0]["QueueUrl"]}";
                    return ["Attributes" => array_combine($arguments[0]["AttributeNames"], ["7", "2", "3"])];
                }
            }');

        [$rows, $asked, $threshold] =
            $this->scenario($app, '
            require base_path("client.php");
            $client = new Aws\Sqs\SqsClient();
            Queue::extend("sqs", fn () => new class($client) {
                function __construct(private $client) {}
                function connect($config) { return new Illuminate\Queue\SqsQueue($this->client, $config["queue"], "", $config["suffix"]); }
            });
            return [$rows(["sqs", "orders"]), $client->asked, collect(app(QueenMonitor\Sources\Queues\Thresholds::class)->inOrder())->firstWhere("queue", "orders")->seconds];');

        $figures = static fn($row) => [$row['queue'], $row['pending'], $row['delayed'], $row['running']];
        $this->assertSame([['orders', 7, 5, 0]], array_map($figures, $rows));
        $this->assertSame([['getQueueAttributes ' . self::URL], 30], [$asked, $threshold]);
    }

    /** Laravel's own Cloud driver, around a stand-in for the SQS client. */
    public function testLaravelCloudsQueuesAreListedAndNeverPausedAndTheirFailedJobsAreSaidToBeElsewhere(): void
    {
        $connection = ['queue' => 'default', 'prefix' => 'https://sqs.test/1', 'suffix' => '-live'];
        $app = $this->app(['QUEUE_CONNECTION' => 'cloud'])->configure('queue', [
            'connections' => [
                'cloud' => [
                    'driver' => 'cloud',
                    'queue' => 'default',
                    'queues' => ['default', 'mail'],
                    'connection' => $connection,
                ],
            ],
        ]);
        $app->write('routes/console.php', '<?php namespace Aws\Sqs {
            class SqsClient {
                function __call($name, $arguments) {
                    $waiting = ["https://sqs.test/1/default-live" => "7", "https://sqs.test/1/mail-live" => "2"][$arguments[0]["QueueUrl"]];
                    return ["Attributes" => array_combine($arguments[0]["AttributeNames"], [$waiting, "0", "0"])];
                }
            }
        } namespace {
            Queue::extend("cloud", fn () => new class {
                function connect($config) {
                    $sqs = new Illuminate\Queue\SqsQueue(new Aws\Sqs\SqsClient(), ...array_values($config["connection"]));
                    return new Illuminate\Foundation\Cloud\Queue(app(), $sqs, new Illuminate\Foundation\Cloud\Events("unix://" . base_path("none")), $config);
                }
            });
        }');
        $app->artisan('queue:pause', 'cloud:default')->succeeded();

        $this->assertSame(
            ['cloud:default' => [7, false], 'cloud:mail' => [2, false]],
            array_map(static fn($row) => [$row['error'] ?? $row['pending'], $row['paused']], $this->queues($app)),
        );
        $refusals = $app->run('$controls = app(QueenMonitor\Actions\WorkerControls::class);
            $reports = app(QueenMonitor\Native\Reports::class);
            $queue = app(QueenMonitor\Sources\Queues\QueueReport::class)->gather($reports)->queues[0];
            return array_map(
                fn ($ask) => rescue($ask, fn ($refusal) => $refusal->getMessage(), false),
                [fn () => $controls->pause($reports, $queue), $controls->restart(...)],
            );');
        $this->assertCount(2, preg_grep('/Laravel Cloud.* obey no (pause|restart)/', $refusals));
        $page = file_get_contents($app->serve() . '/queen/failed');
        foreach ([
            $app->artisan('queen:failed')->text(),
            $app->artisan('queen:retry', '--all')->text(),
            $page,
        ] as $said) {
            $this->assertStringContainsString('Laravel Cloud keeps them', $said);
            $this->assertStringNotContainsString('There is no failed job', $said);
        }
    }
}
