<?php

declare(strict_types=1);

namespace Tests\Alerts;

use PHPUnit\Framework\Attributes\DataProviderExternal;
use Tests\Support\Services;
use Tests\Support\Testbed;

final class LongWaitTest extends AlertTestCase
{
    public function testAServerThatHangsForLongerThanAScrapeAllowsHidesNoOtherQueue(): void
    {
        $redis = $this->ownRedis($port = Testbed::freePort());
        $app = $this->alerting();
        $this->backlog($app, ['default' => 600]);
        $app->env(['QUEUE_CONNECTION' => 'redis']);
        $app->write('config/queen.php', '<?php return ["waits" => ["database:default" => 60]];');
        $app->write('config/database.php', "<?php return ['redis' => ['client' => 'predis', 'default' => [
            'host' => '127.0.0.1', 'port' => {$port}, 'read_write_timeout' => 6,
        ]]];");
        $redis->signal(SIGSTOP);

        $this->check($app, exitCode: 1);

        $this->assertTold(['No worker serves database:default']);
    }

    public function testEachConsumerGroupOfAQueenQueueIsAlerted(): void
    {
        $queue = 'alerts-' . bin2hex(random_bytes(4));
        $app = $this->alerting([...Services::storeEnv('queen'), 'QUEEN_WAIT_THRESHOLD' => 1]);
        $app->write(
            'config/queue.php',
            '<?php return ["connections" => ["queen" => ["driver" => "queen", "queue" => "' . $queue . '"]]];',
        );
        $pool = static fn($group) => ['connection' => 'queen', 'queues' => [$queue], 'consumer_group' => $group];
        $app->write(
            'config/queen.php',
            '<?php return ' . var_export(['supervisor' => ['supervisors' => [$pool('a'), $pool('b')]]], true) . ';',
        );
        $app->run(
            'Http::post("'
            . Services::queenUrl()
            . '/api/v1/push", ["items" => [["queue" => "'
            . $queue
            . '", "payload" => ["n" => 1]]]])->throw()',
        );

        $this->eventually(fn() => $this->check($app) && count($this->waits($app)) >= 2);

        $this->assertEqualsCanonicalizing(['a', 'b'], array_column($this->waits($app), 'consumerGroup'));
    }

    public function testARedisQueueIsAlerted(): void
    {
        $app = $this->alerting([...Services::redisQueueEnv(), 'QUEEN_WAIT_THRESHOLD' => 1]);
        $app->run('App\Failures\Mishap::dispatch()');

        $this->eventually(fn() => $this->check($app) && $this->waits($app) !== []);

        $this->assertTold(['Long wait on redis:default']);
    }

    #[DataProviderExternal(Services::class, 'everyStore')]
    public function testHostsWithCachesOfTheirOwnSendOneAlert(string $store): void
    {
        $first = $this->alerting($env = ['CACHE_STORE' => 'file', ...Services::storeEnv($store)]);
        $shared = [
            'DB_DATABASE' => "{$first->path}/database/database.sqlite",
            'QUEEN_MONITOR_PATH' => "{$first->path}/storage/queen-monitor",
        ];
        $hosts = [$first, $this->alerting([...$env, ...$shared]), $this->alerting([...$env, ...$shared])];
        $this->backlog($first, ['default' => 600]);

        foreach (array_map(static fn($host) => $host->start('queen:check-waits'), $hosts) as $run) {
            $run->wait()->succeeded();
        }

        $this->assertTold([self::UNSERVED]);
        $this->assertCount(1, array_merge(...array_map($this->waits(...), $hosts)));
    }

    public function testBesideTheOfficialClientOurCommandRaisesItsEventAndSharesItsThrottle(): void
    {
        $app = $this->alerting();
        $app->write('bootstrap/official.php', <<<'PHP'
            <?php
            namespace Queen\Laravel\Events {
                final class LongWaitDetected {
                    public bool $isOfficial = true;
                    public function __construct(public string $connection, public string $queue, public string $consumerGroup, public int $seconds, public int $threshold) {}
                }
            }
            namespace Queen\Laravel {
                class CheckWaits extends \Illuminate\Console\Command {
                    protected $signature = 'queen:check-waits';
                    public function handle() { return 9; }
                }
                class QueenServiceProvider extends \Illuminate\Support\ServiceProvider {
                    public function boot() { $this->commands([CheckWaits::class]); }
                }
            }
            PHP);
        $app->write(
            'bootstrap/providers.php',
            '<?php require_once __DIR__ . "/official.php"; return [Queen\Laravel\QueenServiceProvider::class];',
        );
        $this->backlog($app, ['default' => 600, 'taken' => 600]);
        $app->run('Cache::add("queen:long-wait:" . sha1("database\0taken\0"), true, 300)');

        $app->artisan('queen:check-waits')->succeeded();

        $this->assertSame(['default' => true], array_column($this->waits($app), 'isOfficial', 'queue'));
        $this->assertCount(1, $this->waits($app));
        $this->assertSame([self::UNSERVED], $this->receivers->titles('mail'));
        $this->assertTrue($app->run('return Cache::has("queen:long-wait:" . sha1("database\0default\0"))'));
    }
}
