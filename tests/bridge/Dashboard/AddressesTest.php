<?php

declare(strict_types=1);

namespace Tests\Bridge\Dashboard;

use Tests\Bridge\Support\InOneProcess;
use Tests\Dashboard\Visitor;
use Tests\Support\TestCase;

final class AddressesTest extends TestCase
{
    use InOneProcess;

    public function testAWholeUrlAsThePathGivesItsPathOrAFinding(): void
    {
        $app = $this->app(['APP_URL' => 'https://shop.test/eu/']);
        $visitor = new Visitor($app->serve());
        foreach (['https://ops.test/ops/queues/', 'https://shop.test/eu/ops/queues'] as $url) {
            $app->env(['QUEEN_DASHBOARD_PATH' => $url]);
            $this->assertSame('Jobs', $visitor->get('/ops/queues/jobs')->text('h1'), $url);
        }

        $app->env(['QUEEN_DASHBOARD_PATH' => 'https://ops.test']);
        $this->assertStringContainsString('QUEEN_DASHBOARD_PATH is', $visitor->get('/queen/health')->text('#problems'));
    }

    public function testOnlyAVisitBecomesTheSessionsPreviousUrl(): void
    {
        $app = $this->app();
        $app->write('routes/web.php', '<?php Route::get("previous", fn () => session()->previousUrl());');
        $visitor = new Visitor($app->serve());

        $visitor->get('/queen/jobs');
        $this->assertSame(200, $visitor->get('/queen/assets/icon')->status);
        $this->assertSame(200, $visitor->get('/queen/workers', Visitor::JSON)->status);
        $this->assertStringEndsWith('/queen/jobs', $visitor->get('/previous')->body);
    }

    public function testMaintenanceShutsTheApplicationButNotTheDashboard(): void
    {
        $app = $this->app();
        $app->write('routes/web.php', '<?php Route::get("queen/own", fn () => "open");');
        $app->artisan('down')->succeeded();
        $visitor = new Visitor($app->serve());

        foreach ($app->json('route:list', '--name=queen-monitor.dashboard') as ['uri' => $uri, 'method' => $method]) {
            $path = '/' . str_replace('{name}', 'style', $uri);
            $method === 'POST' ? $visitor->post($path, []) : $visitor->get($path);
            $this->assertContains($visitor->status, [200, 302, 419], $uri);
        }
        $this->assertSame(503, $visitor->get('/queen/own')->status);

        $app->env(['QUEEN_DASHBOARD_DOMAIN' => 'ops.test', 'APP_ENV' => 'production']);
        $this->assertSame(403, $visitor->get('/queen/jobs?window=6h', ['Host: ops.test'])->status);
        $this->assertSame(503, $visitor->get('/queen/jobs', ['Host: shop.test'])->status);
    }
}
