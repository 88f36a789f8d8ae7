<?php

declare(strict_types=1);

namespace Tests\Bridge\Dashboard;

use PDO;
use Tests\Bridge\Support\InOneProcess;
use Tests\Dashboard\DashboardTestCase;
use Tests\Dashboard\Visitor;

final class StatesTest extends DashboardTestCase
{
    use InOneProcess;

    public function testEmptyAndStaleEachSayWhatToDo(): void
    {
        $app = $this->app(['CACHE_STORE' => 'array']);
        $visitor = new Visitor($app->serve());
        foreach (self::PAGES as $page) {
            $this->assertStringContainsString(
                'php artisan queue:work',
                $visitor->get("/queen{$page}")->text('#notices, #verdict'),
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
        $this->assertStringStartsWith('Worth a look. No worker is running', $visitor->get('/queen')->text('#verdict'));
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

    public function testOddQueriesGetAPage(): void
    {
        $app = $this->app();
        self::ship($app);
        $visitor = new Visitor($app->serve());

        $this->assertStringContainsString(
            'must be 1h, 6h, 24h, 7d or 30d',
            $visitor->get('/queen/jobs?window=2h')->text('#notices'),
        );
        $this->assertSame('24h', $visitor->get('/queen/jobs?window=+24H')->text('.segments [aria-current]'));
        $this->assertSame(
            ['1'],
            $visitor->get('/queen/jobs?page=99&sort=nothing&order=up')->texts('[data-label=Processed]'),
        );
        $names = [
            'window',
            'queue',
            'search',
            'sort',
            'page',
            'name',
            'tag',
            'class',
            'exception',
            'id',
            'kind',
            'incident',
            'history_page',
        ];
        foreach ([['x'], "\xff\0", '0'] as $value) {
            foreach ([
                '',
                '/alerts',
                '/jobs',
                '/jobs/class',
                '/tags',
                '/failures',
                '/failures/job',
                '/workers',
            ] as $page) {
                $visitor->get("/queen{$page}?" . http_build_query(array_fill_keys($names, $value)));
                $this->assertContains($visitor->status, [200, 302], $page);
                $this->assertNotSame('unavailable', $visitor->attribute('main', 'data-freshness'), $page);
            }
        }
    }
}
