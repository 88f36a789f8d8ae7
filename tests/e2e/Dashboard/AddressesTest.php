<?php

declare(strict_types=1);

namespace Tests\Dashboard;

use Tests\Support\TestCase;

final class AddressesTest extends TestCase
{
    public function testLinksKeepTheSubFolderThatATrustedProxyNames(): void
    {
        $nginx = new Nginx();
        $app = $this->app();
        $app->write('routes/web.php', '<?php Illuminate\Http\Middleware\TrustProxies::at("127.0.0.1");');
        $nginx->proxyTo($app->serve(), 'proxy_set_header X-Forwarded-Prefix ' . Nginx::FOLDER . ';');
        $visitor = new Visitor($nginx->site);

        $this->assertSame('/shop/queen/jobs?window=6h', $visitor->get('/queen/jobs')->attribute('#window-6h', 'href'));
        $this->assertStringStartsWith('/shop/queen/assets/style?', $visitor->attribute('link[rel=stylesheet]', 'href'));
        $this->assertSame('/shop/queen/jobs', $visitor->get('/queen/jobs/class')->headers['location']);
    }
}
