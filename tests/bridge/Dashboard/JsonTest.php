<?php

declare(strict_types=1);

namespace Tests\Bridge\Dashboard;

use Tests\Bridge\Support\InOneProcess;
use Tests\Dashboard\Visitor;
use Tests\Support\Testbed;
use Tests\Support\TestCase;

final class JsonTest extends TestCase
{
    use InOneProcess;

    public function testEveryPageGivesWhatItShowsWithItsFiltersApplied(): void
    {
        $app = $this->app();
        $visitor = new Visitor($app->serve());
        $get = static fn($page) => $visitor->get("/queen{$page}", Visitor::JSON)->json();
        $token = $visitor->get('/queen/tags')->attribute('[name=_token]', 'value');
        $visitor->post('/queen/tags', ['tag' => 'billing', '_token' => $token], Visitor::JSON);
        $this->assertStringStartsWith('Monitoring billing', $visitor->json()['message']);
        $app->run('App\Dashboard\Ship::dispatch(); App\Dashboard\Charge::dispatch()');
        $app->work()->succeeded();

        $this->assertSame(4, $get('')['jobs']['totals']['attempts']);
        $this->assertSame(['App\Dashboard\Charge'], array_column($get('/jobs?search=charge')['classes'], 'class'));
        $this->assertSame('Declined', $get('/jobs/class?name=app/dashboard/Charge')['groups'][0]['message']);
        $this->assertSame([], $get('/failures?exception=nothing')['groups']);
        $groups = $get('/failures?class=%5CApp%5CDashboard%5CCharge')['groups'];
        $this->assertSame($app->json('queen:failures')['groups'], $groups);
        $this->assertCount(3, $get("/failures/job?id={$groups[0]['samples'][0]['job_id']}")['attempts']);
        $this->assertCount(3, $get('/tags')['jobs']);
        $status = json_decode($app->artisan('queen:status', '--json')->output(), true);
        $this->assertSame($status, array_intersect_key($get(''), $status));
        $this->assertSame([[], true], [$get('/alerts')['open'], $get('/alerts')['may_manage']]);
        $this->assertSame([], $get('/workers')['workers']);
        $this->assertSame('true', $get('/health')['settings']['QUEEN_JOB_METRICS']);
        $this->assertStringContainsString('Accept', $visitor->headers['vary']);
    }

    public function testErrorsAreJsonEvenWhereTheApplicationKeepsThatForItsApi(): void
    {
        $app = $this->app();
        $app->write('routes/web.php', <<<'PHP'
            <?php
            app(Illuminate\Contracts\Debug\ExceptionHandler::class)->shouldRenderJsonWhen(fn ($request) => $request->is('api/*'));
            Route::get('login', fn () => 'Sign in')->name('login');
            PHP);
        $visitor = new Visitor($app->serve());
        $token = $visitor->get('/queen/tags')->attribute('[name=_token]', 'value');
        $refuses = function (int $status, string $words, Visitor $answer): void {
            $this->assertSame($status, $answer->status);
            $this->assertStringContainsString($words, $answer->json()['message']);
        };

        $refuses(422, '`name`', $visitor->get('/queen/jobs/class', Visitor::JSON));
        $refuses(422, '1h, 6h', $visitor->get('/queen/jobs?window=2h', Visitor::JSON));
        $refuses(422, 'empty', $visitor->post('/queen/tags', ['_token' => $token], Visitor::JSON));
        $refuses(419, 'CSRF', $visitor->post('/queen/tags', ['tag' => 'vip'], Visitor::JSON));

        $app->env(['QUEEN_MONITOR_STORE' => 'redis', 'REDIS_PORT' => $port = Testbed::freePort()]);
        $refuses(503, (string) $port, $visitor->get('/queen/jobs', Visitor::JSON));
        $this->assertArrayNotHasKey('classes', $visitor->json());

        $app->env(['APP_ENV' => 'production']);
        $refuses(403, 'unauthorized', $visitor->get('/queen', Visitor::JSON));
        $app->write('config/queen-monitor.php', '<?php return ["dashboard" => ["middleware" => ["auth"]]];');
        $refuses(401, 'Unauthorized', $visitor->get('/queen', Visitor::JSON));
    }
}
