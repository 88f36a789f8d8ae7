<?php

declare(strict_types=1);

namespace Tests\Dashboard;

use PDO;
use Tests\Support\App;
use Tests\Support\Testbed;
use Tests\Support\TestCase;

final class StatesTest extends TestCase
{
    private const PAGES = [
        '',
        '/jobs',
        '/jobs/class?name=A',
        '/tags',
        '/failures',
        '/failures/job?id=1',
        '/workers',
        '/health',
    ];

    public function testEmptyAndStaleEachSayWhatToDo(): void
    {
        $app = $this->app(['CACHE_STORE' => 'array']);
        $visitor = new Visitor($app->serve());
        foreach (self::PAGES as $page) {
            $this->assertStringContainsString(
                'php artisan queue:work',
                $visitor->get("/queen{$page}")->text('#notices'),
                $page,
            );
            $this->assertSame('empty', $visitor->attribute('main', 'data-freshness'));
        }

        self::ship($app);
        $store = new PDO("sqlite:{$app->path}/storage/queen-monitor/monitor.sqlite");
        $this->assertSame('current', $visitor->get('/queen/jobs')->attribute('main', 'data-freshness'));
        $store->exec('UPDATE entries SET written_at = written_at - 600000');

        $this->assertStringContainsString(
            'no worker has reported for 10 min',
            $visitor->get('/queen/jobs')->text('#notices'),
        );
        $this->assertSame(['1'], $visitor->texts('[data-label=Processed]'));
        $this->assertStringStartsWith('No workers', $visitor->get('/queen')->text('#verdict'));
    }

    public function testAnOutageIsNeverZerosAndIsNotCached(): void
    {
        $app = $this->app();
        self::ship($app);
        $app->run('App\Dashboard\Ship::dispatch()');
        $app->env(['QUEEN_MONITOR_STORE' => 'redis', 'REDIS_PORT' => $port = Testbed::freePort()]);
        $visitor = new Visitor($app->serve());

        foreach (self::PAGES as $page) {
            $this->assertSame(
                'unavailable',
                $visitor->get("/queen{$page}")->attribute('main', 'data-freshness'),
                $page,
            );
            $this->assertStringContainsString((string) $port, $visitor->text('#notices'));
            $this->assertSame([], $visitor->texts('.figures, .chart, #classes, #groups, #workers, #monitored, #story'));
        }
        $this->assertStringStartsWith('Unknown', $visitor->get('/queen')->text('#verdict'));
        $this->assertSame(['1', '–'], $visitor->texts('[data-label=Pending], [data-label=Workers]'));

        $redis = $this->ownRedis($port);
        $app->work()->succeeded();
        $this->assertSame(['1'], $visitor->get('/queen/jobs')->texts('[data-label=Processed]'));

        $redis->kill();
        $this->assertSame('unavailable', $visitor->get('/queen/jobs')->attribute('main', 'data-freshness'));
    }

    public function testWithoutTheExtensionEveryPageSaysSo(): void
    {
        $app = $this->app();
        $app->processEnv = ['PHP_INI_SCAN_DIR' => Testbed::folder()];
        $visitor = new Visitor($app->serve());

        foreach (self::PAGES as $page) {
            $this->assertStringContainsString(
                'extension',
                $visitor->get("/queen{$page}")->text('#notices .error'),
                $page,
            );
        }
    }

    public function testReportsAreKeptFor15SecondsAndABrokenCacheBreaksNoPage(): void
    {
        $app = $this->app();
        $app->write(
            'routes/web.php',
            '<?php Date::setTestNow(Date::createFromTimestamp(file_get_contents(base_path("now"))));',
        );
        $visitor = new Visitor($app->serve());
        $start = time();
        $processedAt = static function (int $second) use ($app, $visitor, $start): string {
            $app->write('now', (string) ($start + $second));

            return $visitor->get('/queen/jobs')->text('[data-label=Processed]');
        };
        $app->write('now', (string) $start);

        self::ship($app);
        $this->assertSame('1', $processedAt(0));
        self::ship($app);
        $this->assertSame('1', $processedAt(14));
        $this->assertSame('2', $processedAt(16));

        $app->run('DB::table("cache")->update(["value" => serialize("{")])');
        $this->assertSame('2', $processedAt(17));
        $app->run('Schema::drop("cache")');
        $this->assertSame('2', $processedAt(18));
        foreach (self::PAGES as $page) {
            $this->assertSame(200, $visitor->get("/queen{$page}")->status, $page);
        }
    }

    public function testTheVerdictNamesTheWorstThing(): void
    {
        $app = $this->app(['CACHE_STORE' => 'array']);
        $visitor = new Visitor($app->serve());
        $verdictIs = fn(string $start) => $this->eventually(fn() => $this->assertStringStartsWith(
            $start,
            $visitor->get('/queen')->text('#verdict > p'),
        ));
        $app->start('queue:work', '--sleep=0.1');

        $app->run('App\Dashboard\Ship::dispatch()');
        $verdictIs('Healthy. 1 worker running, and 1 job processed');

        $app->run('App\Dashboard\Charge::dispatch()');
        $verdictIs('Worth a look. 25% of attempts failed');

        $app->run(
            'App\Dashboard\Ship::dispatch()->onQueue("forgotten"); DB::table("jobs")->decrement("available_at", 600)',
        );
        $verdictIs('Needs attention. 1 job is waiting on database:forgotten, which has no worker');

        $app->artisan('queen:check-waits');
        $this->assertStringContainsString('forgotten', $visitor->get('/queen')->text('#alerts'));
    }

    public function testOddQueriesGetAPage(): void
    {
        $app = $this->app();
        self::ship($app);
        $visitor = new Visitor($app->serve());

        $this->assertStringContainsString(
            'must be 1h, 6h, 24h or 7d',
            $visitor->get('/queen/jobs?window=2h')->text('#notices'),
        );
        $this->assertSame('24h', $visitor->get('/queen/jobs?window=+24H')->text('.segments [aria-current]'));
        $this->assertSame(
            ['1'],
            $visitor->get('/queen/jobs?page=99&sort=nothing&order=up')->texts('[data-label=Processed]'),
        );
        $names = ['window', 'queue', 'search', 'sort', 'page', 'name', 'tag', 'class', 'exception', 'id'];
        foreach ([['x'], "\xff\0", '0'] as $value) {
            foreach (['', '/jobs', '/jobs/class', '/tags', '/failures', '/failures/job', '/workers'] as $page) {
                $visitor->get("/queen{$page}?" . http_build_query(array_fill_keys($names, $value)));
                $this->assertContains($visitor->status, [200, 302], $page);
                $this->assertNotSame('unavailable', $visitor->attribute('main', 'data-freshness'), $page);
            }
        }
    }

    private static function ship(App $app): void
    {
        $app->run('App\Dashboard\Ship::dispatch()');
        $app->work()->succeeded();
    }
}
