<?php

declare(strict_types=1);

namespace Tests\Dashboard;

use Tests\Support\TestCase;

final class AccessTest extends TestCase
{
    public function testOutsideLocalOnlyTheGateOpensIt(): void
    {
        $app = $this->app(['APP_ENV' => 'production']);
        $visitor = new Visitor($app->serve());

        $routes = $app->json('route:list', '--name=queen-monitor.dashboard', '--method=GET');
        $this->assertCount(9, $routes);
        foreach (array_column($routes, 'uri') as $uri) {
            $this->assertSame(403, $visitor->get('/' . str_replace('{name}', 'style', $uri))->status, $uri);
        }

        $signIn = 'Auth::setUser(new Illuminate\Auth\GenericUser(["id" => 7]));';
        foreach ([
            'a guest, and a Gate that needs a user' => ['', 'fn ($user) => true', 403],
            'a guest, and a Gate that allows guests' => ['', 'fn (?object $user) => true', 200],
            'a guest, and a Gate that refuses' => ['', 'fn ($user = null) => false', 403],
            'the right user' => [$signIn, 'fn ($user) => $user->id === 7', 200],
            'another user' => [$signIn, 'fn ($user) => $user->id === 8', 403],
            'a Gate that hides it' => [$signIn, 'fn ($user) => Illuminate\Auth\Access\Response::denyAsNotFound()', 404],
        ] as $case => [$before, $gate, $status]) {
            $app->write('routes/web.php', "<?php {$before} Gate::define('viewQueenDashboard', {$gate});");
            // A new server each time, or OPcache could answer with the last Gate.
            $this->assertSame($status, (new Visitor($app->serve()))->get('/queen/jobs')->status, $case);
        }
    }

    public function testItCanBeMovedAndRemovedAlsoWithCachedRoutesAndConfig(): void
    {
        $app = $this->app(['QUEEN_DASHBOARD_PATH' => '/ops/queues/']);
        $app->artisan('optimize')->succeeded();
        $visitor = new Visitor($app->serve());

        $this->assertSame(404, $visitor->get('/queen')->status);
        $this->assertSame('/ops/queues/jobs', $visitor->get('/ops/queues')->attribute('#pages a:nth-child(2)', 'href'));
        $this->assertStringContainsString("default-src 'none'", $visitor->headers['content-security-policy']);
        $this->assertStringNotContainsString('unsafe', $visitor->headers['content-security-policy']);
        $visitor->get($visitor->attribute('link[rel=stylesheet]', 'href'));
        $this->assertSame('text/css; charset=utf-8', $visitor->headers['content-type']);
        $this->assertSame(404, $visitor->get('/ops/queues/assets/base.css')->status);

        $app->env(['QUEEN_DASHBOARD_ENABLED' => 'false'])->artisan('optimize')->succeeded();
        $this->assertSame(404, (new Visitor($app->serve()))->get('/ops/queues')->status);
    }

    public function testItMakesWayForTheOfficialClientsDashboard(): void
    {
        $app = $this->app();
        $app->write('config/queen.php', '<?php return ["dashboard" => ["enabled" => true, "path" => "queen"]];');
        $app->write('bootstrap/providers.php', <<<'PHP'
            <?php
            namespace Queen\Laravel;
            if (!class_exists(QueenServiceProvider::class)) {
                class QueenServiceProvider extends \Illuminate\Support\ServiceProvider {}
            }
            return [QueenServiceProvider::class];
            PHP);
        $visitor = new Visitor($app->serve());

        $this->assertSame(404, $visitor->get('/queen/jobs')->status);
        $this->assertSame('Jobs', $visitor->get('/queen/monitor/jobs')->text('h1'));
    }

    public function testAChangeNeedsPostAndTheTokenEvenWhenWebIsNotListed(): void
    {
        $app = $this->app();
        $app->write('config/queen-monitor.php', '<?php return ["dashboard" => ["middleware" => []]];');
        $visitor = new Visitor($app->serve());
        $token = $visitor->get('/queen/tags')->attribute('[name=_token]', 'value');

        $this->assertSame(419, $visitor->post('/queen/tags', ['tag' => 'forged'])->status);
        $this->assertSame(303, $visitor->post('/queen/tags', ['tag' => ' vip ', '_token' => $token])->status);
        $this->assertSame(405, $visitor->get('/queen/tags/remove?tag=vip')->status);
        $this->assertSame(419, $visitor->post('/queen/tags/remove?tag=vip', [])->status);

        foreach ([['', 'empty'], [['a'], 'empty'], [str_repeat('x', 129), '128 bytes'], ["a\xff", 'UTF-8']] as [
            $tag,
            $cause,
        ]) {
            $visitor->post('/queen/tags', ['tag' => $tag, '_token' => $token]);
            $this->assertStringContainsString($cause, $visitor->get('/queen/tags')->text('#flash .error'));
        }
        $this->assertSame(['vip'], $visitor->texts('.tags a'));
    }
}
