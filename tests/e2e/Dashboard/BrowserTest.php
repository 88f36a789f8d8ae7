<?php

declare(strict_types=1);

namespace Tests\Dashboard;

use PHPUnit\Framework\Attributes\Group;
use Tests\Support\TestCase;

final class BrowserTest extends TestCase
{
    /** As a queue, a tag and a message, it must stay text in pages and in links. */
    private const AWKWARD = '<img src=x> "é"/..?a=1&b#%2F\\';

    public function testChromiumToursEveryPageAgainstRealWorkers(): void
    {
        $app = $this->app(['DB_QUEUE_RETRY_AFTER' => 3600]);
        $awkward = var_export(self::AWKWARD, true);
        $app->artisan('queue:restart')->succeeded();
        $app->run(<<<PHP
            foreach (range(1, 12) as \$n) App\\Dashboard\\Ship::dispatch()->onQueue(\$n > 4 ? 'default' : {$awkward});
            foreach (range(1, 2) as \$n) App\\Dashboard\\Charge::dispatch({$awkward});
            App\\Dashboard\\Ship::dispatch([], base_path('never'))->onQueue('slow')
            PHP);
        $app->start('queue:work', '--sleep=0.2', '--queue=default,' . self::AWKWARD);
        $app->start('queue:work', '--queue=slow', '--timeout=3000');
        $app->write('routes/console.php', <<<'PHP'
            <?php
            Artisan::command('ship {tag}', function (string $tag) { App\Dashboard\Ship::dispatch([$tag]); });
            PHP);
        $this->eventually(static fn() => $app->json('queen:jobs')['totals']['attempts'] === 18);

        Browser::tour(__DIR__ . '/tour.cjs', $app, $app->serve(), ['AWKWARD' => self::AWKWARD]);
    }

    public function testChromiumFollowsAnIncidentUnderTheSubFolderOfAnNginx(): void
    {
        $nginx = new Nginx();
        $app = $this->app(['DB_QUEUE_RETRY_AFTER' => 3600, 'APP_URL' => $nginx->site]);
        $app->write('routes/web.php', '<?php URL::forceRootUrl(config("app.url"));');
        $app->write('config/queue.php', <<<'PHP'
            <?php
            return ['connections' => ['second' => ['driver' => 'database', 'table' => 'second_jobs', 'queue' => 'default']]];
            PHP);
        foreach (['billing', 'spare', 'vip'] as $tag) {
            $app->artisan('queen:tags', 'add', $tag)->succeeded();
        }
        $app->run(<<<'PHP'
            DB::statement(str_replace('jobs', 'second_jobs', DB::scalar("select sql from sqlite_master where name = 'jobs'")));
            foreach (range(1, 4) as $n) App\Dashboard\Ship::dispatch()->onConnection('second');
            foreach (range(1, 3) as $n) App\Dashboard\Ship::dispatch()->onQueue('forgotten');
            DB::table('jobs')->decrement('available_at', 600);
            foreach (['An older message', 'The newest'] as $message) App\Dashboard\Charge::dispatch($message, tries: 1);
            App\Dashboard\Ship::dispatch(["vip\u{a0}"]);
            App\Dashboard\Ship::dispatch(['vip'], base_path('never'), megabytes: 100)->onQueue('slow')
            PHP);
        $app->work('second')->succeeded();
        $app->work('--max-jobs=3')->succeeded();
        $app->phpOptions = ['-d', 'memory_limit=512M'];
        $app->start('queue:work', '--queue=slow', '--timeout=3000');
        $this->eventually(static fn() => ($app->json('queen:workers')['workers'][0]['job'] ?? null) !== null);
        $app->artisan('queen:check');

        $nginx->proxyTo($app->serve());
        Browser::tour(__DIR__ . '/on-call.cjs', $app, $nginx->site);
    }

    #[Group('release')]
    public function testFirefoxOpensEveryPageAndAxeFindsNoSeriousFault(): void
    {
        $app = $this->app(['DB_QUEUE_RETRY_AFTER' => 3600]);
        $app->artisan('queen:tags', 'add', 'billing')->succeeded();
        $app->run(<<<'PHP'
            foreach (range(1, 3) as $n) App\Dashboard\Charge::dispatch("Declined $n", tries: 1);
            App\Dashboard\Ship::dispatch(['billing']);
            App\Dashboard\Ship::dispatch([], base_path('never'))->onQueue('slow');
            App\Acting\Single::dispatch('7')->onQueue('cleared');
            Bus::batch([new App\Acting\Deliver(1)])->name('Deliveries')->onQueue('forgotten')->dispatch();
            DB::table('jobs')->where('queue', 'forgotten')->decrement('available_at', 600);
            PHP);
        $app->work()->succeeded();
        $app->artisan('queue:clear', '--queue=cleared')->succeeded();
        $app->start('queue:work', '--queue=slow', '--timeout=3000');
        $this->eventually(static fn() => ($app->json('queen:workers')['workers'][0]['job'] ?? null) !== null);
        $app->artisan('queen:check');
        $app->artisan('queen:silence', '--queue=slow', '--reason=Known')->succeeded();

        $routes = array_column($app->json('route:list', '--name=queen-monitor.dashboard', '--method=GET'), 'uri');
        $paths = array_map(
            static fn($uri) => "/{$uri}",
            array_values(preg_grep('/assets/', $routes, PREG_GREP_INVERT)),
        );
        Browser::tour(__DIR__ . '/firefox.cjs', $app, $app->serve(), ['PATHS' => json_encode($paths)], 'firefox');
    }
}
