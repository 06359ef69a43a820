import { render } from 'preact';
import { stayConnected } from './rpc/link';
import { App } from './shell/App';
import { listenToKeys } from './shell/keys';
import './styles/index.css';

stayConnected();
listenToKeys();
render(<App />, document.body);
