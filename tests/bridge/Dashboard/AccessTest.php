<?php

declare(strict_types=1);

namespace Tests\Bridge\Dashboard;

use Tests\Bridge\Support\InOneProcess;
use Tests\Dashboard\Visitor;
use Tests\Support\App;
use Tests\Support\TestCase;

final class AccessTest extends TestCase
{
    use InOneProcess;

    public function testOutsideLocalOnlyTheGateOpensIt(): void
    {
        $app = $this->app(['APP_ENV' => 'production']);
        $visitor = new Visitor($app->serve());

        $routes = $app->json('route:list', '--name=queen-monitor.dashboard', '--method=GET');
        $this->assertCount(30, $routes);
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
            $this->assertSame($status, $visitor->get('/queen/jobs')->status, $case);
        }
    }

    public function testItCanBeMovedAndRemovedAlsoWithCachedRoutesAndConfig(): void
    {
        $app = $this->app(['QUEEN_DASHBOARD_PATH' => '/ops/queues/']);
        $app->artisan('optimize')->succeeded();
        $visitor = new Visitor($app->serve());

        $this->assertSame(404, $visitor->get('/queen')->status);
        $this->assertSame('/ops/queues/jobs', $visitor->get('/ops/queues')->attribute('#pages a:nth-child(4)', 'href'));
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
        $app = $this->besideTheOfficialClient([]);
        $visitor = new Visitor($app->serve());

        $this->assertSame(404, $visitor->get('/queen/jobs')->status);
        $this->assertSame('Jobs', $visitor->get('/queen/monitor/jobs')->text('h1'));
    }

    public function testItIsBehindTheOfficialClientsMiddlewareAsWellAsItsOwn(): void
    {
        $app = $this->besideTheOfficialClient(['middleware' => ['web', 'needs:theirs']], ['APP_ENV' => 'production']);
        $app->write('config/queen-monitor.php', '<?php return ["dashboard" => ["middleware" => ["needs:ours"]]];');
        $app->write('routes/web.php', <<<'PHP'
            <?php
            Route::aliasMiddleware('needs', App\Dashboard\NeedsParameter::class);
            Gate::define('viewQueenDashboard', fn (?object $user) => true);
            PHP);
        $visitor = new Visitor($app->serve());

        foreach (['' => 401, '?ours=1' => 401, '?theirs=1' => 401, '?ours=1&theirs=1' => 200] as $query => $status) {
            $this->assertSame($status, $visitor->get("/queen/monitor/jobs{$query}")->status, $query);
        }
    }

    public function testItKeepsToTheOfficialClientsDomainUnlessItHasItsOwn(): void
    {
        $app = $this->besideTheOfficialClient(['domain' => 'ops.example.test']);
        $this->assertSame(404, (new Visitor($app->serve()))->get('/queen/monitor/jobs')->status);
        $routes = $app->json('route:list', '--name=queen-monitor.dashboard');
        $this->assertSame(['ops.example.test'], array_unique(array_column($routes, 'domain')));

        $app->env(['QUEEN_DASHBOARD_DOMAIN' => '127.0.0.1']);
        $this->assertSame(200, (new Visitor($app->serve()))->get('/queen/monitor/jobs')->status);
    }

    public function testInLocalItIsNoMoreOpenThanTheOfficialClientsDashboard(): void
    {
        foreach ([
            'allow_local off, and no Gate' => [false, null, 403],
            'allow_local off, and a Gate that allows' => [false, 'true', 200],
            'allow_local on, and a Gate that refuses' => [true, 'false', 403],
            'allow_local on, and no Gate' => [true, null, 200],
        ] as $case => [$allowLocal, $answer, $status]) {
            $app = $this->besideTheOfficialClient(['allow_local' => $allowLocal]);
            if ($answer !== null) {
                $app->write(
                    'routes/web.php',
                    "<?php Gate::define('viewQueenDashboard', fn (?object \$user) => {$answer});",
                );
            }
            $this->assertSame($status, (new Visitor($app->serve()))->get('/queen/monitor/jobs')->status, $case);
        }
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

    /**
     * @param array<string, mixed> $dashboard
     * @param array<string, string> $env
     */
    private function besideTheOfficialClient(array $dashboard, array $env = []): App
    {
        $app = $this->app($env);
        $config = ['dashboard' => ['enabled' => true, 'path' => 'queen', ...$dashboard]];
        $app->write('config/queen.php', '<?php return ' . var_export($config, true) . ';');
        $app->write('bootstrap/providers.php', <<<'PHP'
            <?php
            namespace Queen\Laravel;
            if (!class_exists(QueenServiceProvider::class)) {
                class QueenServiceProvider extends \Illuminate\Support\ServiceProvider {}
            }
            return [QueenServiceProvider::class];
            PHP);

        return $app;
    }
}
